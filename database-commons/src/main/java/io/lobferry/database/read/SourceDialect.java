package io.lobferry.database.read;

import io.lobferry.database.types.ColumnType;
import io.lobferry.database.types.DatetimeTypes;
import io.lobferry.database.types.LobTypes;
import io.lobferry.database.types.SourceColumn;
import java.io.Serializable;
import java.sql.SQLWarning;
import java.util.Optional;

/** What differs between the databases that we read. */
public interface SourceDialect extends Serializable {
  /** Empty for a type that we cannot read faithfully. */
  Optional<ColumnType> typeOf(SourceColumn column, DatetimeTypes datetimes, LobTypes lobs);

  /** Counts rows without overflowing at 2^31. */
  String countExpression();

  /** Closes a query that we write, to say that no row of it will be updated. */
  String readOnlyClause();

  /** Whether a warning says that the server changed a value on its way to us. */
  boolean reportsChangedValue(SQLWarning warning);
}
