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

import io.cdap.cdap.api.data.schema.Schema;
import java.util.List;
import org.junit.Test;

/** What the Db2 source does on any server: the types that all have, and splits. */
public abstract class SourceContract extends SplitContract {
  private static final String NINES = "9".repeat(31);

  @Override
  List<KeySample> keySamples() {
    return KeySample.DB2;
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
}
