package io.lobferry.database.read;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.lobferry.database.LobferryException;
import io.lobferry.database.connect.Session;
import io.lobferry.database.query.SelectQuery;
import io.lobferry.database.read.Projection.Binding;
import io.lobferry.database.split.Assignment;
import io.lobferry.database.split.KeyRange;
import io.lobferry.database.sql.Identifier;
import io.lobferry.database.types.UnreadableValueException;
import java.io.CharConversionException;
import java.io.IOException;
import java.math.BigInteger;
import java.sql.DataTruncation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of one task, as records that no longer depend on the cursor. */
public final class RecordCursor implements AutoCloseable {
  private static final String CHARACTER_NOT_IN_REPERTOIRE = "22021";

  private final ReadPlan plan;
  private final Session session;
  private final List<String> labels;
  private final Binding[] bindings;
  private final Throttle throttle;
  private final int mostRows;
  private final boolean skipsBadRows;
  private final Iterator<KeyRange> ranges;
  private final SelectQuery query;
  private final @Nullable Object[] values;
  private final List<String> problems = new ArrayList<>();
  private @Nullable PreparedStatement statement;
  private ResultSet rows;
  private long rowNumber;
  private boolean exhausted;

  RecordCursor(
      ReadPlan plan,
      Assignment assignment,
      Session session,
      Projection projection,
      Throttle throttle,
      int mostRows)
      throws SQLException {
    this.plan = plan;
    this.session = session;
    this.throttle = throttle;
    this.mostRows = mostRows;
    this.skipsBadRows = plan.settings.skipsBadRows();
    this.labels = projection.columns.stream().map(c -> c.label).collect(Collectors.toList());
    this.bindings = projection.bind(plan.schema(), plan.selection).toArray(new Binding[0]);
    this.values = new Object[bindings.length];
    this.query = projection.queryToRun();
    this.ranges = assignment.ranges().iterator();
    this.rows = execute(ranges.next());
  }

  /**
   * The next record, or null at the end and ever after. Where bad rows are skipped, it may be one
   * of those: see {@link #problem}.
   */
  public @Nullable StructuredRecord next() {
    problems.clear();
    try {
      if (!advance()) {
        return null;
      }
      for (int i = 0; i < bindings.length; i++) {
        values[i] = read(bindings[i]);
      }
      refuseChangedValues();
    } catch (SQLException e) {
      throw plan.database.endpoint.failure(
          "read " + plan.name() + " after " + rowNumber + " rows of this task", e);
    }
    throttle.afterRow();
    StructuredRecord.Builder record =
        StructuredRecord.builder(
            problems.isEmpty() ? plan.schema() : BadRows.schemaFor(plan.schema()));
    for (int i = 0; i < bindings.length; i++) {
      record.set(bindings[i].field, values[i]);
      values[i] = null;
    }
    return record.build();
  }

  /** Why the last record is bad, with its table, key and column. Empty for a good one. */
  public String problem() {
    return problems.isEmpty() ? "" : String.join(" ", problems);
  }

  /** Rolls back and disconnects, which also closes the statement. */
  @Override
  public void close() {
    session.close();
  }

  private boolean advance() throws SQLException {
    // jcc closes a result at its end, and throws if it is asked again.
    while (!exhausted && !rows.next()) {
      exhausted = !ranges.hasNext();
      if (!exhausted) {
        // Lets go of the locks that a stricter isolation level has kept.
        session.connection().rollback();
        rows = execute(ranges.next());
      }
    }
    rowNumber += exhausted ? 0 : 1;
    return !exhausted;
  }

  private ResultSet execute(KeyRange range) throws SQLException {
    if (statement != null) {
      statement.close();
    }
    statement = session.connection().prepareStatement(query.where(range.predicate()));
    int index = 1;
    for (int marker = 0; marker < query.conditionCount(); marker++) {
      for (Object bound : range.parameters()) {
        statement.setObject(index++, bound);
      }
    }
    // Some drivers refuse a fetch size above the row limit.
    statement.setFetchSize(
        mostRows > 0 ? Math.min(mostRows, plan.settings.fetchSize()) : plan.settings.fetchSize());
    statement.setMaxRows(mostRows);
    return statement.executeQuery();
  }

  private @Nullable Object read(Binding binding) {
    try {
      Object value = binding.reader.read(rows, binding.column);
      if (value == null && binding.required) {
        throw new UnreadableValueException(
            "It is NULL. Make the field nullable in the output schema.");
      }
      if (!binding.largeObject) {
        throttle.afterValue(value);
      }
      return value;
    } catch (UnreadableValueException e) {
      reject(new LobferryException("Could not " + reading(binding) + ": " + e.getMessage()));
    } catch (SQLException e) {
      rejectOrFail(binding, e);
    } catch (IOException e) {
      rejectOrFail(binding, asSqlError(e));
    }
    return null;
  }

  /** A LOB's stream wraps the driver's error, or reports bad bytes in its own way. */
  private static SQLException asSqlError(IOException error) {
    if (error.getCause() instanceof SQLException) {
      return (SQLException) error.getCause();
    }
    String state = error instanceof CharConversionException ? CHARACTER_NOT_IN_REPERTOIRE : null;
    return new SQLException(error.toString(), state);
  }

  private void rejectOrFail(Binding binding, SQLException error) {
    LobferryException failure = plan.database.endpoint.failure(reading(binding), error);
    if (!plan.database.dialect.blamesValue(error)) {
      throw failure;
    }
    reject(failure);
  }

  private void reject(LobferryException problem) {
    if (!skipsBadRows) {
      throw problem;
    }
    problems.add(String.valueOf(problem.getMessage()));
  }

  private void refuseChangedValues() throws SQLException {
    for (SQLWarning w = rows.getWarnings(); w != null; w = w.getNextWarning()) {
      if (plan.database.dialect.reportsChangedValue(w)) {
        int column = w instanceof DataTruncation ? ((DataTruncation) w).getIndex() : 0;
        String what = column > 0 ? "column " + labels.get(column - 1) + " of " : "";
        reject(plan.database.endpoint.failure("read " + what + currentRow() + " unchanged", w));
        // Naming the key may itself add warnings to this chain.
        return;
      }
    }
  }

  private String reading(Binding binding) {
    return "read column " + labels.get(binding.column - 1) + " of " + currentRow();
  }

  private String currentRow() {
    StringJoiner key = new StringJoiner(", ", plan.name() + " at key ", "");
    key.setEmptyValue(plan.name() + " at row " + rowNumber + " of this task");
    for (String name : plan.selection.rowKeys) {
      for (String label : Identifier.bare(name).matches(labels)) {
        key.add(label + "=" + keyText(labels.indexOf(label) + 1));
      }
    }
    return key.toString();
  }

  private String keyText(int column) {
    try {
      Object value = rows.getObject(column);
      if (value instanceof byte[]) {
        byte[] bytes = (byte[]) value;
        return bytes.length == 0
            ? "X''"
            : String.format("X'%0" + 2 * bytes.length + "X'", new BigInteger(1, bytes));
      }
      return value == null ? "NULL" : rows.getString(column);
    } catch (SQLException e) {
      return "(unreadable)";
    }
  }
}
