package io.lobferry.database.write;

import io.lobferry.database.config.Setting;
import io.lobferry.database.sql.TableName;
import io.lobferry.database.write.Column.Filling;
import io.lobferry.database.write.Layout.Binding;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds each field's column in an existing table, and reports every mismatch at once. */
final class ColumnMatcher {
  private static final Logger LOG = LoggerFactory.getLogger(ColumnMatcher.class);

  private final TableName table;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Map<String, InputField> filledBy = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  private ColumnMatcher(TableName table, List<Column> existing) {
    this.table = table;
    existing.forEach(column -> columns.put(column.name(), column));
  }

  /** A mismatch is reported on {@code blamed}, with {@code remedy}. */
  static Layout match(
      Connection connection,
      Dialect dialect,
      TableName table,
      List<InputField> fields,
      Setting blamed,
      String remedy)
      throws SQLException {
    ColumnMatcher matcher = new ColumnMatcher(table, dialect.columns(connection, table));
    List<Binding> keys = new ArrayList<>();
    List<Binding> others = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      InputField field = fields.get(i);
      matcher.bind(field, i).ifPresent((field.isKey() ? keys : others)::add);
    }
    matcher.findUnfilled();
    if (!matcher.problems.isEmpty()) {
      String listed =
          matcher.columns.values().stream().map(Column::name).collect(Collectors.joining(", "));
      throw blamed.invalid(
          "The input does not fit "
              + table
              + " ("
              + listed
              + "). "
              + String.join(" ", matcher.problems),
          remedy);
    }
    List<String> key = keys.stream().map(k -> k.column().name()).collect(Collectors.toList());
    return new Layout(table, keys, others, dialect.keyIndex(connection, table, key));
  }

  private Optional<Binding> bind(InputField field, int position) {
    List<String> names = field.column().matches(columns.keySet());
    if (names.isEmpty() && field.isOptional() && !field.isKey()) {
      LOG.info("Table {} has no column for the field {}, which is left out.", table, field.name());
      return Optional.empty();
    }
    if (names.isEmpty()) {
      return problem(field, "has no column named '" + field.column() + "'");
    }
    if (names.size() > 1) {
      return problem(field, "matches the columns " + String.join(" and ", names));
    }
    Column column = Objects.requireNonNull(columns.get(names.get(0)));
    InputField earlier = filledBy.put(column.name(), field);
    if (earlier != null) {
      return problem(field, "and field '" + earlier.name() + "' both go to " + column.name());
    }
    if (column.filling() == Filling.GENERATED) {
      return problem(field, "goes to " + column.name() + ", which the database generates");
    }
    Optional<UnaryOperator<Object>> converter = Conversions.between(field.type(), column.type());
    return converter.isPresent()
        ? Optional.of(new Binding(column, position, converter.get()))
        : problem(field, "has the type " + field.type() + ", which " + column + " does not take");
  }

  private void findUnfilled() {
    for (Column column : columns.values()) {
      if (column.filling() == Filling.NONE && !filledBy.containsKey(column.name())) {
        problems.add("Column " + column.name() + " is NOT NULL and has no field or default.");
      }
    }
  }

  private Optional<Binding> problem(InputField field, String predicate) {
    problems.add("Field '" + field.name() + "' " + predicate + ".");
    return Optional.empty();
  }
}
