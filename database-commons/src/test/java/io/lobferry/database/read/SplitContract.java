package io.lobferry.database.read;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import io.lobferry.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

/** How any dialect divides rows, in SQL that every server takes. */
public abstract class SplitContract {
  /** An empty database, or schema, shared by the tests. */
  protected abstract TestDatabase database();

  abstract List<KeySample> keySamples();

  /** The type that is read as an int. */
  String integer() {
    return "INT";
  }

  final ColumnCase column(String type, String... literals) throws SQLException {
    return new ColumnCase(database(), integer(), type, literals);
  }

  @Test
  public void b1NullKeysAreReadOnce() throws Exception {
    create("B1", "ID INT, K INT, N INT", "1, 1, NULL", "2, NULL, NULL", "3, 9, NULL");
    for (String key : List.of("K", "N")) {
      Source source =
          Source.query(database(), "SELECT * FROM B1 WHERE $CONDITIONS")
              .with("splitBy", key)
              .with("numSplits", 2);
      assertEquals(List.of(1, 2, 3), source.sortedIds());
      source.with("boundingQuery", "SELECT MIN(" + key + "), MAX(" + key + ") FROM B1");
      assertEquals(List.of(1, 2, 3), source.sortedIds());
    }
  }

  @Test
  public void b3CompositeKeysWithNullPartsAreReadOnce() throws Exception {
    create("B3", "ID INT, A INT, B INT", "1,1,1", "2,1,NULL", "3,2,NULL", "4,NULL,1", "5,3,3");
    Source source = Source.table(database(), "B3").with("splitBy", "a, b").with("numSplits", 3);
    assertEquals(2, source.splits().size());
    assertEquals(List.of(1, 2, 3, 4, 5), source.sortedIds());
  }

  @Test
  public void everyRowIsInExactlyOneSplitWhateverTheKey() throws Exception {
    Random random = new Random(20270104);
    int tables = 0;
    int divided = 0;
    for (KeySample first : keySamples()) {
      for (int round = 0; round < 4; round++) {
        KeySample second = keySamples().get(random.nextInt(keySamples().size()));
        String table = "KEYS_" + ++tables;
        int rows = round == 0 ? random.nextInt(3) : 10 + random.nextInt(40);
        fill(table, first, second, rows, random);
        Source source = Source.table(database(), table).with("numSplits", 2 + random.nextInt(9));
        source.with("splitBy", round == 2 ? "A, B" : "A");
        if (round == 3) {
          source.with("boundingQuery", "SELECT MIN(A), MAX(A) FROM " + table);
        }
        source.with("columns", "ID");
        String label = table + ": " + first.type() + ", " + second.type();
        assertEquals(label, IntStream.range(0, rows).boxed().toList(), source.sortedIds());
        divided += source.splits().stream().filter(split -> !split.isEmpty()).count() > 1 ? 1 : 0;
      }
    }
    assertTrue("only " + divided + " tables were split", divided >= 3 * keySamples().size() - 3);
  }

  @Test
  public void skewedKeysGiveEqualSplits() throws Exception {
    IntStream keys = IntStream.range(0, 400).map(id -> id < 360 ? id : id * 1000);
    create(
        "SKEW",
        "ID INT NOT NULL PRIMARY KEY",
        keys.mapToObj(String::valueOf).toArray(String[]::new));
    assertEquals(
        Collections.nCopies(8, 50), Source.table(database(), "skew").with("numSplits", 8).sizes());
  }

  @Test
  public void boundsThatMissRowsLoseNone() throws Exception {
    create("STALE", "ID INT", "-5", "1", "6", "99");
    Source source =
        Source.table(database(), "STALE")
            .with("splitBy", "ID")
            .with("numSplits", 2)
            .with("boundingQuery", "SELECT 10, 0 FROM STALE;");
    assertEquals(List.of(2, 2), source.sizes());
  }

  @Test
  public void b24ReadingPastTheEndIsHarmless() throws Exception {
    create("B24", "ID INT");
    Source source = Source.table(database(), "B24");
    try (RecordCursor empty = source.open()) {
      assertNull(empty.next());
      assertNull(empty.next());
    }
    database().execute("INSERT INTO B24 VALUES (1)");
    try (RecordCursor one = source.open()) {
      assertNotNull(one.next());
      assertNull(one.next());
      assertNull(one.next());
    }
  }

  private void fill(String table, KeySample first, KeySample second, int rows, Random random)
      throws SQLException {
    create(
        table,
        "ID INT, A " + first.type() + ", B " + second.type(),
        IntStream.range(0, rows)
            .mapToObj(id -> id + ", " + first.draw(random) + ", " + second.draw(random))
            .toArray(String[]::new));
  }

  /** Each row is its values, with commas between them. */
  private void create(String table, String columns, String... rows) throws SQLException {
    database()
        .execute("CREATE TABLE " + table + " (" + columns.replaceAll("\\bINT\\b", integer()) + ")");
    database()
        .execute(
            Stream.of(rows)
                .map(row -> "INSERT INTO " + table + " VALUES (" + row + ")")
                .toArray(String[]::new));
  }
}
