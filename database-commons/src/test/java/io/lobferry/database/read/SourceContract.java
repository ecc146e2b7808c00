package io.lobferry.database.read;

import static io.lobferry.database.read.Schemas.BOOLEAN;
import static io.lobferry.database.read.Schemas.BYTES;
import static io.lobferry.database.read.Schemas.DATE;
import static io.lobferry.database.read.Schemas.DATETIME;
import static io.lobferry.database.read.Schemas.DOUBLE;
import static io.lobferry.database.read.Schemas.FLOAT;
import static io.lobferry.database.read.Schemas.INT;
import static io.lobferry.database.read.Schemas.LONG;
import static io.lobferry.database.read.Schemas.STRING;
import static io.lobferry.database.read.Schemas.TIME;
import static io.lobferry.database.read.Schemas.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import io.cdap.cdap.api.data.schema.Schema;
import io.lobferry.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.Test;

/** What the Db2 source does on any server: the types that all have, and splits. */
public abstract class SourceContract {
  private static final String NINES = "9".repeat(31);

  /** An empty database, or schema, shared by the tests. */
  protected abstract TestDatabase database();

  final ColumnCase column(String type, String... literals) throws SQLException {
    return new ColumnCase(database(), type, literals);
  }

  @Test
  public void b16NumbersKeepTheirTypesAndExtremes() throws Exception {
    column("SMALLINT", "-32768", "32767").readsAs(INT, -32768, 32767).alsoAs(LONG, -32768L, 32767L);
    column("INTEGER", "-2147483648", "0").readsAs(INT, Integer.MIN_VALUE, 0);
    column("BIGINT", "-9223372036854775808", "9223372036854775807")
        .readsAs(LONG, Long.MIN_VALUE, Long.MAX_VALUE)
        .alsoAs(STRING, "-9223372036854775808", "9223372036854775807");
    column("DECIMAL(9,2)", "2.50", "-0.01").readsAs(Schema.decimalOf(9, 2), "2.50", "-0.01");
    column("DECIMAL(31,0)", "-" + NINES).readsAs(Schema.decimalOf(31, 0), "-" + NINES);
    column("DECIMAL(26,26)", "0").alsoAs(STRING, "0." + "0".repeat(26));
    column("REAL", "1.5", "-3.4E38").readsAs(FLOAT, 1.5f, -3.4e38f);
    column("DOUBLE", "0.1", "1.7E308").readsAs(DOUBLE, 0.1, 1.7e308);
    column("BOOLEAN", "TRUE", "FALSE").readsAs(BOOLEAN, true, false);
  }

  @Test
  public void numbersAreNeverRoundedToFitAField() throws Exception {
    column("BIGINT", "1", "2147483648").askedFor(INT).failsAtRow(2, "does not fit int");
    column("BIGINT", "9007199254740993").askedFor(DOUBLE).failsAtRow(1, "does not fit double");
    column("DECIMAL(9,2)", "7.00", "2.55")
        .alsoAs(DOUBLE, 7.0, 2.55)
        .alsoAs(Schema.decimalOf(5, 3), "7.000", "2.550")
        .askedFor(Schema.decimalOf(9, 1))
        .failsAtRow(2, "decimal(9,1)")
        .askedFor(Schema.decimalOf(2, 2))
        .failsAtRow(1, "decimal(2,2)")
        .askedFor(LONG)
        .failsAtRow(2, "long");
  }

  @Test
  public void stringsKeepEveryCharacterAndByte() throws Exception {
    column("CHAR(4)", "'a'").readsAs(STRING, "a   ");
    column("VARCHAR(20)", "'O''Brien \u00e9 '", "''").readsAs(STRING, "O'Brien \u00e9 ", "");
    column("GRAPHIC(2)", "'\u540d\u524d'").readsAs(STRING, "\u540d\u524d");
    column("VARGRAPHIC(4)", "'\ud83d\ude00'").readsAs(STRING, "\ud83d\ude00");
    column("CHAR(2) FOR BIT DATA", "X'00FF'").readsAs(BYTES, (Object) new byte[] {0, -1});
    column("VARCHAR(4) FOR BIT DATA", "X'C3'", "X''").readsAs(BYTES, new byte[] {-61}, new byte[0]);
  }

  @Test
  public void b7LobsOutliveTheirRow() throws Exception {
    column("BLOB(1M)", "BLOB(X'00FF')", "BLOB(X'')")
        .readsAs(BYTES, new byte[] {0, -1}, new byte[0]);
    column("CLOB(1M)", "'abc'", "'d\u00e9f'", "''")
        .readsAs(STRING, "abc", "d\u00e9f", "")
        .with("textLobs", "bytes")
        .readsAs(BYTES, "abc".getBytes(UTF_8), "d\u00e9f".getBytes(UTF_8), new byte[0]);
    column("DBCLOB(1M)", "'\u540d\u524d'").readsAs(STRING, "\u540d\u524d");
  }

  /** The tests run in Lord Howe, whose clocks skipped 02:15 on that day of 2020. */
  @Test
  public void datesAndTimesIgnoreTheJvmsZoneAndCalendar() throws Exception {
    column("DATE", "'0001-01-01'", "'1500-03-01'", "'9999-12-31'")
        .readsAs(DATE, "0001-01-01", "1500-03-01", "9999-12-31")
        .alsoAs(STRING, "0001-01-01", "1500-03-01", "9999-12-31");
    column("TIME", "'00:00:00'", "'23:59:59'").readsAs(TIME, "00:00", "23:59:59");
    column("TIMESTAMP", "'1969-12-31 23:59:59.999999'", "'9999-12-31 23:59:59.5'")
        .alsoAs(TIMESTAMP, "1969-12-31T23:59:59.999999Z", "9999-12-31T23:59:59.500Z")
        .alsoAs(DATETIME, "1969-12-31T23:59:59.999999", "9999-12-31T23:59:59.500");
  }

  @Test
  public void b1NullKeysAreReadOnce() throws Exception {
    database()
        .execute(
            "CREATE TABLE B1 (ID INT, K INT, N INT)",
            "INSERT INTO B1 (ID, K) VALUES (1, 1), (2, NULL), (3, 9)");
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
    database()
        .execute(
            "CREATE TABLE B3 (ID INT, A INT, B INT)",
            "INSERT INTO B3 VALUES (1,1,1), (2,1,NULL), (3,2,NULL), (4,NULL,1), (5,3,3)");
    Source source = Source.table(database(), "B3").with("splitBy", "a, b").with("numSplits", 3);
    assertEquals(2, source.splits().size());
    assertEquals(List.of(1, 2, 3, 4, 5), source.sortedIds());
  }

  @Test
  public void everyRowIsInExactlyOneSplitWhateverTheKey() throws Exception {
    Random random = new Random(20270104);
    int tables = 0;
    int divided = 0;
    for (KeySample first : KeySample.values()) {
      for (int round = 0; round < 4; round++) {
        KeySample second = KeySample.values()[random.nextInt(KeySample.values().length)];
        String table = "KEYS_" + ++tables;
        int rows = round == 0 ? random.nextInt(3) : 10 + random.nextInt(40);
        fill(table, first, second, rows, random);
        Source source = Source.table(database(), table).with("numSplits", 2 + random.nextInt(9));
        source.with("splitBy", round == 2 ? "A, B" : "A");
        if (round == 3) {
          source.with("boundingQuery", "SELECT MIN(A), MAX(A) FROM " + table);
        }
        source.with("columns", "ID");
        String label = table + ": " + first + ", " + second;
        assertEquals(label, IntStream.range(0, rows).boxed().toList(), source.sortedIds());
        divided += source.splits().stream().filter(split -> !split.isEmpty()).count() > 1 ? 1 : 0;
      }
    }
    assertTrue(
        "only " + divided + " tables were split", divided >= 3 * KeySample.values().length - 3);
  }

  @Test
  public void skewedKeysGiveEqualSplits() throws Exception {
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < 400; id++) {
      rows.add("(" + (id < 360 ? id : id * 1000) + ")");
    }
    database()
        .execute(
            "CREATE TABLE SKEW (ID INT NOT NULL PRIMARY KEY)",
            "INSERT INTO SKEW VALUES " + String.join(", ", rows));
    List<Integer> sizes =
        Source.table(database(), "skew").with("numSplits", 8).splits().stream()
            .map(List::size)
            .toList();
    assertEquals(List.of(50, 50, 50, 50, 50, 50, 50, 50), sizes);
  }

  @Test
  public void boundsThatMissRowsLoseNone() throws Exception {
    database()
        .execute("CREATE TABLE STALE (ID INT)", "INSERT INTO STALE VALUES (-5), (1), (6), (99)");
    Source source =
        Source.table(database(), "STALE")
            .with("splitBy", "ID")
            .with("numSplits", 2)
            .with("boundingQuery", "SELECT 10, 0 FROM SYSIBM.SYSDUMMY1;");
    assertEquals(List.of(2, 2), source.splits().stream().map(List::size).toList());
  }

  @Test
  public void b24ReadingPastTheEndIsHarmless() throws Exception {
    database().execute("CREATE TABLE B24 (ID INT)");
    Source source = Source.table(database(), "B24");
    try (RecordCursor empty = source.open()) {
      assertNull(empty.next());
      assertNull(empty.next());
    }
    database().execute("INSERT INTO B24 VALUES (1)");
    try (RecordCursor one = source.open()) {
      assertNotNull(one.next().getSchema().getField("ID"));
      assertNull(one.next());
      assertNull(one.next());
    }
  }

  @Test
  public void b33PaddedSchemasAndOddNamesAreFound() throws Exception {
    database()
        .execute(
            "CREATE SCHEMA \"dba1\"",
            "CREATE TABLE \"dba1\".\"BLOB_TABLE \" (\"ORDER#\" INT, \"first name\" DATE)",
            "CREATE TABLE \"dba1\".\"PAY.2019\" (ID INT)");
    for (String typed : List.of("\"dba1\".\"BLOB_TABLE \"", " DBA1.blob_table ")) {
      ReadPlan plan = Source.table(database(), typed).plan();
      assertEquals("dba1.BLOB_TABLE", plan.name());
      assertEquals(
          List.of("ORDER_x0023_", "first_x0020_name"),
          plan.schema().getFields().stream().map(Schema.Field::getName).toList());
    }
    assertEquals("dba1.PAY.2019", Source.table(database(), "dba1.\"PAY.2019\"").plan().name());
  }

  private void fill(String table, KeySample first, KeySample second, int rows, Random random)
      throws SQLException {
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE " + table + " (ID INT, A " + first.type + ", B " + second.type + ")");
    for (int id = 0; id < rows; id++) {
      String values = id + ", " + first.draw(random) + ", " + second.draw(random);
      statements.add("INSERT INTO " + table + " VALUES (" + values + ")");
    }
    database().execute(statements.toArray(String[]::new));
  }
}
