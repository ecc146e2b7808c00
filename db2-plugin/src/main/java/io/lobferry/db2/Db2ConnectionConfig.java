package io.lobferry.db2;

import static io.lobferry.database.db2.Db2Endpoint.CONNECTION_ARGUMENTS;
import static io.lobferry.database.db2.Db2Endpoint.DATABASE;
import static io.lobferry.database.db2.Db2Endpoint.HOST;
import static io.lobferry.database.db2.Db2Endpoint.JDBC_PLUGIN_NAME;
import static io.lobferry.database.db2.Db2Endpoint.PASSWORD;
import static io.lobferry.database.db2.Db2Endpoint.PORT;
import static io.lobferry.database.db2.Db2Endpoint.USER;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Macro;
import io.cdap.cdap.api.annotation.Name;
import io.lobferry.database.cdap.DatabaseConnectionConfig;
import io.lobferry.database.cdap.Validation;
import io.lobferry.database.config.Setting;
import io.lobferry.database.connect.Endpoint;
import io.lobferry.database.db2.Db2Endpoint;
import java.util.HashMap;
import java.util.Map;
import javax.annotation.Nullable;

/** Where a Db2 database is, under the property names of CDAP's stock plugin. */
public final class Db2ConnectionConfig extends DatabaseConnectionConfig {
  private static final long serialVersionUID = 1L;

  static final String USE_CONNECTION_HELP =
      "Whether to use a saved connection in place of the connection properties.";
  static final String CONNECTION_HELP = "The saved Db2 connection to use.";

  @Name(JDBC_PLUGIN_NAME)
  @Description("The name under which IBM's JDBC driver (jcc) was uploaded to CDAP.")
  @Macro
  @Nullable
  private String jdbcPluginName;

  @Name(HOST)
  @Description("The name or address of the Db2 server.")
  @Macro
  @Nullable
  private String host;

  @Name(PORT)
  @Description("The port on which Db2 listens. The default is 50000; z/OS often uses 446.")
  @Macro
  @Nullable
  private String port;

  @Name(DATABASE)
  @Description("The database's name. On z/OS, the location name in capitals.")
  @Macro
  @Nullable
  private String database;

  @Name(USER)
  @Description("The user to connect as.")
  @Macro
  @Nullable
  private String user;

  @Name(PASSWORD)
  @Description("The user's password. Keep it in the secure store.")
  @Macro
  @Nullable
  private String password;

  @Name(CONNECTION_ARGUMENTS)
  @Description(
      "Further properties of IBM's driver, such as sslConnection=true. They override Lobferry's"
          + " defaults.")
  @Macro
  @Nullable
  private String connectionArguments;

  @Override
  protected Setting driverPlugin() {
    return Setting.of(JDBC_PLUGIN_NAME, jdbcPluginName);
  }

  @Override
  protected String[] propertyNames() {
    return values().keySet().toArray(new String[0]);
  }

  @Override
  protected void checkProperties(Validation validation) {
    Map<String, String> values = values();
    validation.check(() -> Db2Endpoint.host(values), HOST);
    validation.check(() -> Db2Endpoint.port(values), PORT);
    validation.check(() -> Db2Endpoint.database(values), DATABASE);
    validation.check(() -> Db2Endpoint.arguments(values), CONNECTION_ARGUMENTS);
  }

  @Override
  protected Endpoint endpoint(String driverClass) {
    return Db2Endpoint.of(values(), driverClass);
  }

  private Map<String, String> values() {
    Map<String, String> values = new HashMap<>();
    values.put(HOST, host);
    values.put(PORT, port);
    values.put(DATABASE, database);
    values.put(USER, user);
    values.put(PASSWORD, password);
    values.put(CONNECTION_ARGUMENTS, connectionArguments);
    return values;
  }
}
