package io.lobferry.database.read;

import io.cdap.cdap.api.data.schema.Schema;
import io.lobferry.database.connect.DatabaseException;
import io.lobferry.database.connect.Session;
import io.lobferry.database.query.SelectQuery;
import io.lobferry.database.split.KeyRange;
import java.io.IOException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source that has been checked against its database, in the form that travels to the tasks. */
public final class ReadPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  final SourceDatabase database;
  final SourceSettings settings;
  final Selection selection;
  private final Schema schema;

  private ReadPlan(
      SourceDatabase database, SourceSettings settings, Selection selection, Schema schema) {
    this.database = database;
    this.settings = settings;
    this.selection = selection;
    this.schema = schema;
  }

  /**
   * Resolves the names and checks the types. It reads no rows.
   *
   * @param schema the output schema, or null to take it from the columns
   */
  public static ReadPlan check(
      SourceDatabase database,
      SourceSettings settings,
      @Nullable Schema schema,
      ClassLoader drivers) {
    boolean ofTable = settings.get(SourceSettings.TABLE_NAME).isSet();
    try (Session session = database.open(drivers)) {
      Connection connection = session.connection();
      Selection selection = Selection.resolve(settings, database.dialect, connection);
      Projection projection =
          new Projection(
              connection, selection.query(), database.dialect, settings.readOptions(), () -> {});
      Schema output = schema != null ? schema : projection.naturalSchema(selection);
      projection.bind(output, selection);
      ReadPlan plan = new ReadPlan(database, settings, selection, output);
      new SplitPlanner(plan, connection).checkKeys();
      return plan;
    } catch (SQLException e) {
      DatabaseException failure =
          database.endpoint.failure(ofTable ? "look at the table" : "prepare the query", e);
      throw failure.blaming(ofTable ? SourceSettings.TABLE_NAME : SourceSettings.IMPORT_QUERY);
    }
  }

  public Schema schema() {
    return schema;
  }

  /** The table's name, or a phrase for a query. */
  public String name() {
    return selection.name;
  }

  /** Divides the rows. This may scan the key's index. */
  public List<KeyRange> split(ClassLoader drivers) throws IOException {
    try (Session session = database.open(drivers)) {
      return new SplitPlanner(this, session.connection()).ranges();
    } catch (SQLException e) {
      throw database.endpoint.failure("plan the splits of " + selection.name, e);
    }
  }

  public RecordCursor open(KeyRange range, ClassLoader drivers, Runnable heartbeat) {
    Session session = database.open(drivers);
    try {
      return new RecordCursor(this, range, session, heartbeat);
    } catch (SQLException e) {
      session.close();
      throw database.endpoint.failure("read " + selection.name, e);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  Projection project(Connection connection, SelectQuery query, Runnable heartbeat)
      throws SQLException {
    return new Projection(connection, query, database.dialect, settings.readOptions(), heartbeat);
  }
}
