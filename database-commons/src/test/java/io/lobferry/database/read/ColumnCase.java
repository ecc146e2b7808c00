package io.lobferry.database.read;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.cdap.cdap.api.data.schema.Schema;
import io.lobferry.database.LobferryException;
import io.lobferry.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A table with one column V of a type, holding some literals and then a NULL. */
final class ColumnCase {
  private static final AtomicInteger TABLES = new AtomicInteger();

  private final String table = "TYPE_" + TABLES.incrementAndGet();
  private final Source source;

  ColumnCase(TestDatabase database, String idType, String type, String... literals)
      throws SQLException {
    database.execute(
        "CREATE TABLE " + table + " (ID " + idType + " NOT NULL PRIMARY KEY, V " + type + ")");
    for (int id = 1; id <= literals.length; id++) {
      database.execute("INSERT INTO " + table + " VALUES (" + id + ", " + literals[id - 1] + ")");
    }
    database.execute("INSERT INTO " + table + " (ID) VALUES (" + (literals.length + 1) + ")");
    source = Source.table(database, table);
  }

  ColumnCase with(String property, String value) {
    source.with(property, value);
    return this;
  }

  ColumnCase askedFor(Schema type) {
    source.with(
        "schema",
        Schema.recordOf(
            "r",
            Schema.Field.of("ID", Schema.of(Schema.Type.INT)),
            Schema.Field.of("V", Schema.nullableOf(type))));
    return this;
  }

  ColumnCase readsAs(Schema type, Object... expected) throws Exception {
    assertEquals(
        Schema.nullableOf(type).toString(),
        source.plan().schema().getField("V").getSchema().toString());
    List<StructuredRecord> records = new ArrayList<>(source.records());
    records.sort(Comparator.comparing(record -> record.<Integer>get("ID")));
    assertArrayEquals(
        Arrays.copyOf(expected, expected.length + 1),
        records.stream().map(ColumnCase::logicalValue).toArray());
    return this;
  }

  ColumnCase alsoAs(Schema type, Object... expected) throws Exception {
    return askedFor(type).readsAs(type, expected);
  }

  ColumnCase failsAtRow(int id, String reason) {
    String message = assertThrows(LobferryException.class, source::records).getMessage();
    assertTrue(message, message.contains("column V of "));
    assertTrue(message, message.contains(table + " at key ID=" + id));
    assertTrue(message, message.contains(reason));
    return this;
  }

  /** Decoded by CDAP, so that the test does not share our idea of the encoding. */
  private static Object logicalValue(StructuredRecord record) {
    Schema.LogicalType type =
        record.getSchema().getField("V").getSchema().getNonNullable().getLogicalType();
    if (type == null || record.get("V") == null) {
      return record.get("V");
    }
    return switch (type) {
      case DECIMAL -> record.getDecimal("V").toPlainString();
      case DATE -> record.getDate("V").toString();
      case TIME_MICROS, TIME_MILLIS -> record.getTime("V").toString();
      case TIMESTAMP_MICROS, TIMESTAMP_MILLIS -> record.getTimestamp("V").toInstant().toString();
      case DATETIME -> record.getDateTime("V").toString();
    };
  }
}
