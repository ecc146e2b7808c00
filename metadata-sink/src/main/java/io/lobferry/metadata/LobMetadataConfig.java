package io.lobferry.metadata;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Macro;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.plugin.PluginConfig;
import io.lobferry.database.cdap.Lineage;
import io.lobferry.database.cdap.TargetConnectionConfig;
import io.lobferry.database.config.Setting;
import io.lobferry.database.sql.Identifier;
import io.lobferry.database.write.Destination;
import io.lobferry.database.write.Target;
import io.lobferry.database.write.record.FieldMapping;
import javax.annotation.Nullable;

/** The properties of {@link LobMetadataSink}. */
public final class LobMetadataConfig extends PluginConfig {
  private static final long serialVersionUID = 1L;

  static final String REFERENCE_NAME = "referenceName";
  static final String CONNECTION = "connection";
  static final String TABLE_NAME = "tableName";
  static final String KEY_FIELDS = "keyFields";
  static final String COLUMN_MAPPING = "columnMapping";
  static final String CREATE_TABLE = "createTable";

  @Name(REFERENCE_NAME)
  @Description("The name of this table in lineage and metadata.")
  @Macro
  @Nullable
  private String referenceName;

  @Name("useConnection")
  @Description("Whether to use a saved connection in place of the properties below.")
  @Nullable
  @SuppressWarnings("UnusedVariable") // Only Studio reads it.
  private String useConnection;

  @Name(CONNECTION)
  @Description("The saved TargetDatabase connection to use.")
  @Macro
  @Nullable
  private TargetConnectionConfig connection;

  @Name(TABLE_NAME)
  @Description("The table to write to, as TABLE or SCHEMA.TABLE.")
  @Macro
  @Nullable
  private String tableName;

  @Name(KEY_FIELDS)
  @Description(
      "The input fields that identify a row, with commas between them. A row whose key is in the"
          + " table is updated; any other is inserted.")
  @Macro
  @Nullable
  private String keyFields;

  @Name(COLUMN_MAPPING)
  @Description(
      "Pairs of field=column, for fields whose column has another name. An empty column leaves"
          + " the field out. Other fields go to the column of their own name.")
  @Macro
  @Nullable
  private String columnMapping;

  @Name(CREATE_TABLE)
  @Description(
      "Whether to create the table if it is missing, with a primary key on the key fields."
          + " False by default.")
  @Macro
  @Nullable
  private String createTable;

  String referenceName() {
    return Lineage.referenceName(Setting.of(REFERENCE_NAME, referenceName));
  }

  TargetConnectionConfig connection() {
    if (connection == null) {
      throw Setting.of(CONNECTION, null)
          .invalid("No database is given.", "Choose a connection, or fill in its properties.");
    }
    return connection;
  }

  Setting table() {
    Setting table = Setting.of(TABLE_NAME, tableName);
    table.required("Enter TABLE or SCHEMA.TABLE.");
    Identifier.path(table);
    return table;
  }

  boolean createsTable() {
    return Setting.of(CREATE_TABLE, createTable).flag(false);
  }

  FieldMapping mapping() {
    return new FieldMapping(
        Setting.of(KEY_FIELDS, keyFields), Setting.of(COLUMN_MAPPING, columnMapping));
  }

  Destination destination(Target target) {
    Destination destination =
        createsTable() ? Destination.orNew(target, table()) : Destination.existing(target, table());
    return destination.blaming(
        COLUMN_MAPPING,
        "Map a field with field=column, leave it out with field=, or change the table.");
  }
}
