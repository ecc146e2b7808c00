package io.lobferry.database.db2;

import io.lobferry.database.config.Setting;
import io.lobferry.database.connect.Endpoint;
import java.util.LinkedHashMap;
import java.util.Map;

/** Builds the address and driver settings of a Db2 database from a connection's properties. */
public final class Db2Endpoint {
  public static final String JDBC_PLUGIN_NAME = "jdbcPluginName";
  public static final String HOST = "host";
  public static final String PORT = "port";
  public static final String DATABASE = "database";
  public static final String USER = "user";
  public static final String PASSWORD = "password";
  public static final String CONNECTION_ARGUMENTS = "connectionArguments";

  /** Db2's usual port. The driver's own default is 446. */
  private static final int DEFAULT_PORT = 50_000;

  private Db2Endpoint() {}

  /** Credentials and arguments travel as properties, so no text of the user's shapes the URL. */
  public static Endpoint of(Map<String, String> properties, String driverClass) {
    String address = host(properties) + ":" + port(properties);
    String database = database(properties);
    Map<String, String> arguments = new LinkedHashMap<>();
    arguments.put("clientProgramName", "lobferry");
    arguments.put("loginTimeout", "15");
    arguments.put("retrieveMessagesFromServerOnGetMessage", "true");
    // Large LOBs stream, and where a server cannot do that they use locators instead of the heap.
    arguments.put("progressiveStreaming", "1");
    arguments.put("fullyMaterializeLobData", "false");
    arguments.putAll(arguments(properties));
    Setting user = Setting.of(USER, properties.get(USER));
    if (user.isSet()) {
      arguments.put(USER, user.orElse(""));
    }
    String password = properties.get(PASSWORD);
    if (password != null && !password.isEmpty()) {
      arguments.put(PASSWORD, password);
    }
    return new Endpoint(
        "Db2 database " + database + " at " + address,
        driverClass,
        "jdbc:db2://" + address + "/" + database,
        arguments,
        new Db2Diagnosis());
  }

  public static String host(Map<String, String> properties) {
    Setting host = Setting.of(HOST, properties.get(HOST));
    String remedy = "Enter only the server's name or address. The port has its own property.";
    String name = host.required(remedy);
    if (name.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")) {
      return name;
    }
    if (name.matches("\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]+")) {
      return "[" + name + "]";
    }
    // Not repeated in the message: a pasted URL may hold a password.
    throw host.invalid("This is not a host name.", remedy);
  }

  public static int port(Map<String, String> properties) {
    return Setting.of(PORT, properties.get(PORT)).integer(DEFAULT_PORT, 1, 65_535);
  }

  public static String database(Map<String, String> properties) {
    Setting database = Setting.of(DATABASE, properties.get(DATABASE));
    String remedy = "Enter only the database's name. Driver options go in connectionArguments.";
    String name = database.required(remedy);
    if (!name.matches("[\\w.#$@-]+")) {
      throw database.invalid("This is not a database name.", remedy);
    }
    return name;
  }

  public static Map<String, String> arguments(Map<String, String> properties) {
    return Setting.of(CONNECTION_ARGUMENTS, properties.get(CONNECTION_ARGUMENTS)).pairs();
  }
}
