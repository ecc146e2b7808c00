package io.lobferry.database.write;

import io.lobferry.database.config.Setting;
import io.lobferry.database.connect.Session;
import io.lobferry.database.sql.Catalog;
import io.lobferry.database.sql.TableName;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table that a sink writes to. It travels to the tasks in the sink's plan.
 *
 * <pre>{@code
 * List<InputField> fields = Arrays.asList(
 *     RecordRows.fieldOf(keyField).asKey(),
 *     InputField.of("blob_path", ValueType.STRING).withLength(2000),
 *     InputField.of("blob_length", ValueType.LONG));
 *
 * // configurePipeline: reads the catalog, writes nothing.
 * Destination.orNew(connection.register(configurer), tableName).check(fields);
 *
 * // prepareRun, unless in preview. With the schema unknown, call check() instead of prepare().
 * Destination destination = Destination.orNew(connection.load(context), tableName);
 * destination.prepare(fields);
 *
 * // In a task:
 * try (Upserter rows = destination.open(fields, hadoopConfiguration.getClassLoader())) {
 *   rows.write(new Object[] {RecordRows.readerOf(keyField).apply(record), path, length});
 *   rows.flush();
 * }
 * }</pre>
 *
 * <p>Every failure is a {@code LobferryException} with a message for the user.
 */
public final class Destination implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Destination.class);

  private final Target target;
  private final String tableProperty;
  private final String tableText;
  private final boolean create;
  private String mismatchProperty;
  private String mismatchRemedy = "Change the table or the input, or name another table.";

  private Destination(Target target, String tableProperty, String tableText, boolean create) {
    this.target = target;
    this.tableProperty = tableProperty;
    this.tableText = tableText;
    this.create = create;
    this.mismatchProperty = tableProperty;
  }

  /** A table that must exist. */
  public static Destination existing(Target target, Setting table) {
    return new Destination(target, table.name(), table.orElse(""), false);
  }

  /** A table that is created if it is missing. */
  public static Destination orNew(Target target, Setting table) {
    return new Destination(target, table.name(), table.orElse(""), true);
  }

  /** This destination, pointing at another property than the table's when fields do not fit. */
  public Destination blaming(String property, String remedy) {
    Destination copy = new Destination(target, tableProperty, tableText, create);
    copy.mismatchProperty = property;
    copy.mismatchRemedy = remedy;
    return copy;
  }

  /** Checks the login and the table's name, for when the fields are not known yet. */
  public void check() {
    inspect(this::find);
  }

  /** Checks that the fields fit the table, or that a table can be made for them. */
  public void check(List<InputField> fields) {
    inspect(
        connection -> {
          Optional<TableName> table = find(connection);
          return table.isPresent()
              ? match(connection, table.get(), fields)
              : createStatement(connection, fields);
        });
  }

  /** Creates the table if that is asked for and needed, and checks that the fields fit it. */
  public Layout prepare(List<InputField> fields) {
    return inspect(connection -> layOut(connection, fields));
  }

  /**
   * Starts a task's writing, after the same work as {@link #prepare}. At least one field is a key.
   *
   * @param drivers where the task finds the user's JDBC driver
   */
  public Upserter open(List<InputField> fields, ClassLoader drivers) {
    return open(fields, drivers, Retry.STANDARD);
  }

  Upserter open(List<InputField> fields, ClassLoader drivers, Retry retry) {
    Target inTask = target.withDrivers(drivers);
    // The address worked when the run began, so by now an unreachable server is worth waiting for.
    Layout layout = retry.run(inTask::isTransient, () -> once(inTask, c -> layOut(c, fields)));
    return new Upserter(inTask, layout, retry);
  }

  private <T> T inspect(Work<T> work) {
    return Retry.STANDARD.run(target.dialect()::isBusy, () -> once(target, work));
  }

  private <T> T once(Target database, Work<T> work) {
    try (Session session = database.connect()) {
      return work.on(session.connection());
    } catch (SQLException e) {
      throw database.failure("prepare the table " + tableText, e);
    }
  }

  private Optional<TableName> find(Connection connection) throws SQLException {
    Catalog catalog = new Catalog(connection);
    return create ? catalog.find(table()) : Optional.of(catalog.require(table()));
  }

  private Layout layOut(Connection connection, List<InputField> fields) throws SQLException {
    Optional<TableName> table = find(connection);
    return match(connection, table.isPresent() ? table.get() : create(connection, fields), fields);
  }

  private TableName create(Connection connection, List<InputField> fields) throws SQLException {
    String sql = createStatement(connection, fields);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      connection.commit();
      LOG.info("Created a table in {}: {}", target, sql);
    } catch (SQLException e) {
      // Another task may have been quicker. Each database reports that in its own way.
      connection.rollback();
      if (!find(connection).isPresent()) {
        throw target.failure("run " + sql, e);
      }
    }
    return new Catalog(connection).require(table());
  }

  private String createStatement(Connection connection, List<InputField> fields)
      throws SQLException {
    NewTypes types = target.dialect().newTypes(connection);
    return NewTable.statement(connection, types, table(), fields, blamed());
  }

  private Layout match(Connection connection, TableName table, List<InputField> fields)
      throws SQLException {
    return ColumnMatcher.match(
        connection, target.dialect(), table, fields, blamed(), mismatchRemedy);
  }

  private Setting table() {
    return Setting.of(tableProperty, tableText);
  }

  private Setting blamed() {
    return Setting.of(mismatchProperty, null);
  }

  private interface Work<T> {
    T on(Connection connection) throws SQLException;
  }
}
