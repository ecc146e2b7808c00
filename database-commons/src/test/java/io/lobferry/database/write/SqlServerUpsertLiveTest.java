package io.lobferry.database.write;

import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeNotNull;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.lobferry.database.config.Setting;
import io.lobferry.database.write.sqlserver.SqlServerDialect;
import io.lobferry.testkit.TestDatabase;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.BeforeClass;
import org.junit.Test;

/**
 * The write contract on the server in LOBFERRY_LIVE_SQLSERVER_HOST, with _DATABASE, _USER,
 * _PASSWORD and optionally _ARGUMENTS. It creates and drops tables there, and expects a
 * case-insensitive Latin1 default collation.
 */
public class SqlServerUpsertLiveTest extends LoadContract {
  private static TestDatabase database;

  @BeforeClass
  public static void find() {
    assumeNotNull(variable("HOST"));
    ServerAddress server = address(variable("HOST"));
    int port = server.portOr(1433);
    Properties properties = new Properties();
    properties.putAll(arguments(variable("PASSWORD")));
    properties.put("databaseName", variable("DATABASE"));
    String url = "jdbc:sqlserver://" + server.host() + ":" + port;
    // TestDatabase spells URLs in a way that this driver does not read.
    Driver driver =
        (Driver)
            Proxy.newProxyInstance(
                DRIVERS,
                new Class<?>[] {Driver.class},
                (proxy, method, ignored) -> new SQLServerDriver().connect(url, properties));
    database =
        new TestDatabase(
            driver,
            "sqlserver",
            server.host(),
            port,
            variable("DATABASE"),
            variable("USER"),
            variable("PASSWORD"));
  }

  @Override
  TestDatabase database() {
    return database;
  }

  @Override
  Target target(TestDatabase at) {
    return SqlServerDialect.target(
        address("tcp:" + at.host() + "," + at.port()), at.name(), arguments(at.password()));
  }

  @Override
  String identity() {
    return "int IDENTITY(1,1) NOT NULL";
  }

  @Override
  String timestamp() {
    return "datetime2";
  }

  @Override
  String utc() {
    return " +00:00";
  }

  @Override
  boolean padsKeys() {
    return true;
  }

  @Override
  void createTableThatNotesUpdates() throws SQLException {
    create("id int, path varchar(9), touched int");
    execute(
        "CREATE TRIGGER %s_t ON %s AFTER UPDATE AS"
            + " UPDATE %s SET touched = 1 WHERE id IN (SELECT id FROM inserted)");
  }

  @Test
  public void eachWrongPropertyIsBlamed() throws Exception {
    assertBlames("password", login(database.name(), "not-this;one"));
    assertBlames("host", behindAClosedPort());
    assertFails(target(login("missing;encrypt=false", database.password()))::test, "missing;");
  }

  @Test
  public void aCodePageNeverSubstitutes() throws SQLException {
    InputField text = field(ValueType.STRING);
    roundTrip("varchar(3)", text, ResultSet::getString, "€éÿ", "a", "A", "A ");
    refused("varchar(9)", text, "a漢", "U+6F22");
    refused("varchar(9)", text, "Ā", "U+0100");
    refused("nvarchar(3)", text, "😀😀", "it has 4");
  }

  @Test
  public void itsOwnTypesKeepTheirExtremes() throws SQLException {
    InputField text = field(ValueType.STRING);
    roundTrip("tinyint", field(ValueType.INT), ResultSet::getInt, 0, 255);
    roundTrip("money", money(), ResultSet::getBigDecimal, new BigDecimal("-922337203685477.5808"));
    roundTrip("ntext", text, ResultSet::getString, "é".repeat(9000), "");
    roundTrip("nchar(2)", text, ResultSet::getString, "漢 ", "ab");
    roundTrip(
        "uniqueidentifier", text, ResultSet::getString, "123E4567-E89B-12D3-A456-426614174000");
    roundTrip(
        "datetime",
        field(ValueType.DATETIME),
        (row, column) -> row.getObject(column, LocalDateTime.class),
        LocalDateTime.parse("1753-01-01T00:00"),
        LocalDateTime.parse("9999-12-31T23:59:59.990"));
  }

  @Test
  public void itsOwnLimitsAreChecked() throws SQLException {
    InputField time = field(ValueType.DATETIME);
    refused("tinyint", field(ValueType.INT), -1, "0 to 255");
    refused("float", field(ValueType.DOUBLE), Double.NaN, "not finite");
    refused("smallmoney", money(), new BigDecimal("214748.3648"), "too large");
    refused("datetime", time, LocalDateTime.parse("2020-01-01T00:00:00.001"), "rounded");
    refused("datetime", time, LocalDateTime.parse("1752-12-31T00:00"), "1753");
    refused("smalldatetime", time, LocalDateTime.parse("2020-01-01T00:00:01"), "whole minute");
    refused("datetime2(2)", time, LocalDateTime.parse("2020-01-01T00:00:00.005"), "2 digits");
    refused("binary(2)", field(ValueType.BYTES), new byte[1], "exactly 2");
  }

  @Test
  public void aCaseBlindConstraintRefusesALookAlikeKey() throws SQLException {
    create("name varchar(9) PRIMARY KEY, path varchar(9)");
    assertEquals(KeyIndex.UNIQUE, destination().prepare(List.of(NAME, PATH)).keyIndex());
    upsert(List.of(NAME, PATH), row("a", "1"));

    assertFails(() -> upsert(List.of(NAME, PATH), row("A", "2")), table, "(name = 'A')");
    assertRows("SELECT * FROM %s", "a|1");
  }

  private static InputField money() {
    return InputField.decimal("v", 19, 4);
  }

  private static ServerAddress address(String host) {
    return ServerAddress.of(Setting.of("host", host), Setting.of("port", null));
  }

  private static Map<String, String> arguments(String password) {
    Map<String, String> arguments = Setting.of("arguments", variable("ARGUMENTS")).pairs();
    arguments.putAll(Map.of("user", variable("USER"), "password", password));
    return arguments;
  }

  private static String variable(String name) {
    return System.getenv("LOBFERRY_LIVE_SQLSERVER_" + name);
  }
}
