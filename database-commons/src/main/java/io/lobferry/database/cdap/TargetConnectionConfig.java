package io.lobferry.database.cdap;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Macro;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.plugin.PluginConfig;
import io.cdap.cdap.api.plugin.PluginConfigurer;
import io.cdap.cdap.etl.api.StageContext;
import io.lobferry.database.config.Setting;
import io.lobferry.database.write.ServerAddress;
import io.lobferry.database.write.Target;
import io.lobferry.database.write.jdbc.JdbcDialect;
import io.lobferry.database.write.postgres.PostgresDialect;
import io.lobferry.database.write.sqlserver.SqlServerDialect;
import java.sql.Driver;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * The properties of a database to write to: the TargetDatabase connector's config, and a nested one
 * in sinks. A bundle that uses it embeds the PostgreSQL and SQL Server drivers.
 *
 * <pre>{@code
 * // configurePipeline. It must run even if other properties are macros, to add the user's driver.
 * connection.register(configurer).ifPresent(target -> Destination.orNew(target, table).check());
 * // prepareRun
 * Target target = connection.load(context);
 * }</pre>
 */
public class TargetConnectionConfig extends PluginConfig {
  private static final long serialVersionUID = 1L;

  private static final String DATABASE_TYPE = "databaseType";
  private static final String HOST = "host";
  private static final String PORT = "port";
  private static final String DATABASE = "database";
  private static final String JDBC_PLUGIN_NAME = "jdbcPluginName";
  private static final String JDBC_URL = "jdbcUrl";
  private static final String USER = "user";
  private static final String PASSWORD = "password";
  private static final String ARGUMENTS = "connectionArguments";

  private enum DatabaseType {
    SQL_SERVER,
    POSTGRESQL,
    JDBC
  }

  @Name(DATABASE_TYPE)
  @Description(
      "sql-server (Azure SQL or SQL Server; the default), postgresql, or jdbc for any other"
          + " database, with a driver that you upload.")
  @Macro
  @Nullable
  private String databaseType;

  @Name(HOST)
  @Description(
      "The server's name or address, such as example.database.windows.net. It may end in a port.")
  @Macro
  @Nullable
  private String host;

  @Name(PORT)
  @Description("The server's port. By default 1433 for SQL Server and 5432 for PostgreSQL.")
  @Macro
  @Nullable
  private String port;

  @Name(DATABASE)
  @Description("The database on that server. It must exist.")
  @Macro
  @Nullable
  private String database;

  @Name(JDBC_PLUGIN_NAME)
  @Description("For the type jdbc: the name under which the driver was uploaded.")
  @Macro
  @Nullable
  private String jdbcPluginName;

  @Name(JDBC_URL)
  @Description("For the type jdbc: the driver's URL, such as jdbc:db2://host:50000/SALES.")
  @Macro
  @Nullable
  private String jdbcUrl;

  @Name(USER)
  @Description("The user to log in as.")
  @Macro
  @Nullable
  private String user;

  @Name(PASSWORD)
  @Description("The user's password, used exactly as typed. Prefer a secure macro.")
  @Macro
  @Nullable
  private String password;

  @Name(ARGUMENTS)
  @Description("More properties for the driver, as name=value with semicolons between them.")
  @Macro
  @Nullable
  private String connectionArguments;

  /**
   * Adds the user's driver to the pipeline if one is needed. Call it once for each stage.
   *
   * @return the target, unless a property is still a macro
   */
  public Optional<Target> register(PluginConfigurer configurer) {
    if (containsMacro(DATABASE_TYPE)) {
      return Optional.empty();
    }
    if (type() != DatabaseType.JDBC) {
      return ifKnown(this::embedded, HOST, PORT, DATABASE);
    }
    if (containsMacro(JDBC_PLUGIN_NAME)) {
      return Optional.empty();
    }
    Class<? extends Driver> driver = JdbcDrivers.register(configurer, pluginName());
    return ifKnown(() -> behind(driver), JDBC_URL);
  }

  /** The target at run time, with the driver that {@link #register} added. */
  public Target load(StageContext context) {
    return type() == DatabaseType.JDBC
        ? behind(JdbcDrivers.load(context, pluginName()))
        : embedded();
  }

  private Optional<Target> ifKnown(Supplier<Target> target, String... address) {
    boolean known = !containsMacro(USER) && !containsMacro(PASSWORD) && !containsMacro(ARGUMENTS);
    for (String property : address) {
      known &= !containsMacro(property);
    }
    return known ? Optional.of(target.get()) : Optional.empty();
  }

  private Target embedded() {
    ServerAddress server = ServerAddress.of(Setting.of(HOST, host), Setting.of(PORT, port));
    String name = Setting.of(DATABASE, database).required("Enter the database's name.");
    return type() == DatabaseType.POSTGRESQL
        ? PostgresDialect.target(server, name, properties())
        : SqlServerDialect.target(server, name, properties());
  }

  private Target behind(Class<? extends Driver> driver) {
    String url = Setting.of(JDBC_URL, jdbcUrl).required("Enter a URL that starts with jdbc:.");
    return JdbcDialect.target(driver, url, properties());
  }

  private Map<String, String> properties() {
    Map<String, String> properties = Setting.of(ARGUMENTS, connectionArguments).pairs();
    Setting login = Setting.of(USER, user);
    if (login.isSet()) {
      properties.put(USER, login.orElse(""));
    }
    if (password != null && !password.isEmpty()) {
      properties.put(PASSWORD, password);
    }
    return properties;
  }

  private DatabaseType type() {
    return Setting.of(DATABASE_TYPE, databaseType).choice(DatabaseType.SQL_SERVER);
  }

  private Setting pluginName() {
    return Setting.of(JDBC_PLUGIN_NAME, jdbcPluginName);
  }
}
