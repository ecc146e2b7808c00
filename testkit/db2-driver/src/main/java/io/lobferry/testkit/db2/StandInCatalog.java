package io.lobferry.testkit.db2;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** Pads schema names to eight characters, as Db2's catalog does. */
final class StandInCatalog extends Wrapper<DatabaseMetaData> {
  StandInCatalog(DatabaseMetaData real) {
    super(real, DatabaseMetaData.class);
  }

  static String padded(String schema) {
    return schema + " ".repeat(Math.max(0, 8 - schema.length()));
  }

  @Override
  @Nullable Object answer(Method method, Object[] arguments) throws Exception {
    Object result = pass(method, arguments);
    return result instanceof ResultSet rows ? new CatalogRows(rows).proxy() : result;
  }

  private static final class CatalogRows extends Wrapper<ResultSet> {
    CatalogRows(ResultSet real) {
      super(real, ResultSet.class);
    }

    @Override
    @Nullable Object answer(Method method, Object[] arguments) throws Exception {
      Object result = pass(method, arguments);
      if (result instanceof String text && arguments.length == 1) {
        String label =
            arguments[0] instanceof Integer index
                ? real.getMetaData().getColumnLabel(index)
                : (String) arguments[0];
        return label.endsWith("_SCHEM") ? padded(text) : text;
      }
      return result;
    }
  }
}
