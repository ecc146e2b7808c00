package io.lobferry.database.write;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * A dialect for the sinks that insert and truncate too. Its upsert obeys the layout's operation.
 */
public interface LoadDialect extends Dialect {
  /** Adds rows without looking for their keys. The layout may have none. */
  BatchWriter insert(Connection connection, Layout layout) throws SQLException;

  default String truncateStatement(String quotedTable) {
    return "TRUNCATE TABLE " + quotedTable;
  }
}
