package io.lobferry.database.read;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.lobferry.database.LobferryException;
import io.lobferry.database.connect.Session;
import io.lobferry.database.query.SelectQuery;
import io.lobferry.database.read.Projection.Binding;
import io.lobferry.database.split.KeyRange;
import io.lobferry.database.sql.Identifier;
import io.lobferry.database.types.UnreadableValueException;
import java.io.IOException;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of one key range, as records that no longer depend on the cursor. */
public final class RecordCursor implements AutoCloseable {
  private final ReadPlan plan;
  private final Session session;
  private final List<String> labels;
  private final Binding[] bindings;
  private final ResultSet rows;
  private long rowNumber;
  private boolean exhausted;

  RecordCursor(ReadPlan plan, KeyRange range, Session session, Runnable heartbeat)
      throws SQLException {
    this.plan = plan;
    this.session = session;
    Projection projection = plan.project(session.connection(), plan.selection.query(), heartbeat);
    this.labels = projection.columns.stream().map(c -> c.label).collect(Collectors.toList());
    this.bindings = projection.bind(plan.schema(), plan.selection).toArray(new Binding[0]);
    SelectQuery query = projection.queryToRun();
    PreparedStatement statement =
        session.connection().prepareStatement(query.where(range.predicate()));
    int index = 1;
    for (int marker = 0; marker < query.conditionCount(); marker++) {
      for (Object bound : range.parameters()) {
        statement.setObject(index++, bound);
      }
    }
    statement.setFetchSize(plan.settings.fetchSize());
    this.rows = statement.executeQuery();
  }

  /** The next record, or null at the end and ever after. */
  public @Nullable StructuredRecord next() {
    try {
      // jcc closes the result at its end, and throws if it is asked again.
      exhausted = exhausted || !rows.next();
      if (exhausted) {
        return null;
      }
      rowNumber++;
      StructuredRecord.Builder record = StructuredRecord.builder(plan.schema());
      for (Binding binding : bindings) {
        record.set(binding.field, read(binding));
      }
      refuseChangedValues();
      return record.build();
    } catch (SQLException e) {
      throw plan.database.endpoint.failure(
          "read " + plan.name() + " after " + rowNumber + " rows of this split", e);
    }
  }

  /** Rolls back and disconnects, which also closes the statement. */
  @Override
  public void close() {
    session.close();
  }

  private @Nullable Object read(Binding binding) {
    try {
      Object value = binding.reader.read(rows, binding.column);
      if (value == null && binding.required) {
        throw new UnreadableValueException(
            "It is NULL. Make the field nullable in the output schema.");
      }
      return value;
    } catch (UnreadableValueException e) {
      throw new LobferryException("Could not " + reading(binding) + ": " + e.getMessage());
    } catch (SQLException e) {
      throw plan.database.endpoint.failure(reading(binding), e);
    } catch (IOException e) {
      SQLException cause =
          e.getCause() instanceof SQLException ? (SQLException) e.getCause() : new SQLException(e);
      throw plan.database.endpoint.failure(reading(binding), cause);
    }
  }

  private void refuseChangedValues() throws SQLException {
    for (SQLWarning w = rows.getWarnings(); w != null; w = w.getNextWarning()) {
      if (plan.database.dialect.reportsChangedValue(w)) {
        throw plan.database.endpoint.failure("read " + currentRow() + " unchanged", w);
      }
    }
  }

  private String reading(Binding binding) {
    return "read column " + labels.get(binding.column - 1) + " of " + currentRow();
  }

  private String currentRow() {
    StringJoiner key = new StringJoiner(", ", plan.name() + " at key ", "");
    key.setEmptyValue(plan.name() + " at row " + rowNumber + " of this split");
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
