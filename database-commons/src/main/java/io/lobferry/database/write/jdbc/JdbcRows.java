package io.lobferry.database.write.jdbc;

import static io.lobferry.database.write.ColumnLists.allOf;
import static io.lobferry.database.write.ColumnLists.commas;

import io.lobferry.database.sql.Catalog;
import io.lobferry.database.write.Column;
import io.lobferry.database.write.KeyIndex;
import io.lobferry.database.write.Layout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares rows with what a table holds. Java does the comparing, so no collation has a say. */
final class JdbcRows {
  /** What the table holds under one row's exact key. */
  static final class Stored {
    final Object[] row;
    int copies;
    @Nullable Column differingColumn;
    @Nullable Object differingValue;

    private Stored(Object[] row) {
      this.row = row;
    }
  }

  /** A union of single look-ups uses the whole index everywhere; OR and IN lists do not. */
  private static final int KEYS_PER_UNION = 32;

  /** Without an index each query is a scan, so it takes many keys. Oracle's IN ends at 1,000. */
  private static final int MARKERS_PER_SCAN = 1000;

  private final List<Column> columns;
  private final int keyCount;
  private final List<JdbcValue<?>> values = new ArrayList<>();
  private final int[] sqlTypes;
  private final boolean indexed;
  private final int keysPerQuery;
  private final PreparedStatement query;

  JdbcRows(Connection connection, Layout layout) throws SQLException {
    columns = layout.columns();
    keyCount = layout.keyColumns().size();
    columns.forEach(column -> values.add(JdbcValue.of(column.type())));
    Catalog sql = new Catalog(connection);
    String select =
        String.format(
            "SELECT %s FROM %s WHERE ",
            commas(columns, column -> sql.quote(column.name())), sql.quote(layout.table()));
    sqlTypes = typesOf(connection, select + "1 = 0");
    indexed = layout.keyIndex() != KeyIndex.NONE;
    keysPerQuery = indexed ? KEYS_PER_UNION : MARKERS_PER_SCAN / keyCount;
    String markers = String.join(", ", Collections.nCopies(keysPerQuery, "?"));
    String test = indexed ? " = ?" : " IN (" + markers + ")";
    String lookUp = select + allOf(layout.keyColumns(), key -> sql.quote(key.name()) + test);
    query =
        connection.prepareStatement(
            String.join(" UNION ALL ", Collections.nCopies(indexed ? keysPerQuery : 1, lookUp)));
    query.setFetchSize(keysPerQuery);
  }

  void bind(PreparedStatement statement, int index, int column, @Nullable Object value)
      throws SQLException {
    values.get(column).bind(statement, index, value, sqlTypes[column]);
  }

  /** Looks each row up, and answers in the same order. */
  List<Stored> find(List<Object[]> rows) throws SQLException {
    List<Stored> found = new ArrayList<>();
    for (int start = 0; start < rows.size(); start += keysPerQuery) {
      Map<List<Object>, Stored> wanted = new HashMap<>();
      for (int i = 0; i < keysPerQuery; i++) {
        Object[] row = start + i < rows.size() ? rows.get(start + i) : null;
        for (int part = 0; part < keyCount; part++) {
          // A NULL fills an unused place and matches nothing.
          int marker = indexed ? i * keyCount + part : part * keysPerQuery + i;
          bind(query, marker + 1, part, row == null ? null : row[part]);
        }
        if (row != null) {
          Stored stored = new Stored(row);
          wanted.put(keyOf(row), stored);
          found.add(stored);
        }
      }
      compare(wanted);
    }
    return found;
  }

  private void compare(Map<List<Object>, Stored> wanted) throws SQLException {
    try (ResultSet result = query.executeQuery()) {
      Object[] key = new Object[keyCount];
      while (result.next()) {
        for (int i = 0; i < keyCount; i++) {
          key[i] = values.get(i).read(result, i + 1);
        }
        Stored stored = wanted.get(keyOf(key));
        if (stored != null) {
          stored.copies++;
          compareValues(stored, result);
        }
      }
    }
  }

  private void compareValues(Stored stored, ResultSet result) throws SQLException {
    for (int i = keyCount; i < columns.size(); i++) {
      JdbcValue<?> type = values.get(i);
      Object value = type.read(result, i + 1);
      if (!Objects.equals(type.identityOf(value), type.identityOf(stored.row[i]))) {
        stored.differingColumn = columns.get(i);
        stored.differingValue = value;
        return;
      }
    }
  }

  private List<Object> keyOf(Object[] row) {
    List<Object> key = new ArrayList<>(keyCount);
    for (int i = 0; i < keyCount; i++) {
      key.add(values.get(i).identityOf(row[i]));
    }
    return key;
  }

  private static int[] typesOf(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet empty = statement.executeQuery(query)) {
      ResultSetMetaData columns = empty.getMetaData();
      int[] types = new int[columns.getColumnCount()];
      for (int i = 0; i < types.length; i++) {
        types[i] = columns.getColumnType(i + 1);
      }
      return types;
    }
  }
}
