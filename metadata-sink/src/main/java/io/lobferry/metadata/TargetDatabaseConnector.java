package io.lobferry.metadata;

import io.cdap.cdap.api.annotation.Category;
import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.annotation.Plugin;
import io.cdap.cdap.etl.api.connector.BrowseDetail;
import io.cdap.cdap.etl.api.connector.BrowseRequest;
import io.cdap.cdap.etl.api.connector.Connector;
import io.cdap.cdap.etl.api.connector.ConnectorContext;
import io.cdap.cdap.etl.api.connector.ConnectorSpec;
import io.cdap.cdap.etl.api.connector.ConnectorSpecRequest;
import io.lobferry.database.cdap.TargetConnectionConfig;
import io.lobferry.database.cdap.Validation;
import io.lobferry.database.write.Target;
import java.io.IOException;

/** A saved connection to a database that sinks write to. */
@Plugin(type = Connector.PLUGIN_TYPE)
@Name(TargetDatabaseConnector.NAME)
@Category("Database")
@Description("A connection to Azure SQL, SQL Server, PostgreSQL or any JDBC database, for writing.")
public final class TargetDatabaseConnector implements Connector {
  static final String NAME = "TargetDatabase";

  private static final String NO_BROWSING =
      "A TargetDatabase connection cannot be browsed. Type the table's name into the sink.";

  private final TargetConnectionConfig config;

  public TargetDatabaseConnector(TargetConnectionConfig config) {
    this.config = config;
  }

  @Override
  public void test(ConnectorContext context) {
    Validation validation = new Validation(config, context.getFailureCollector());
    validation.check(() -> config.register(context.getPluginConfigurer()).ifPresent(Target::test));
    validation.finish();
  }

  @Override
  public BrowseDetail browse(ConnectorContext context, BrowseRequest request) throws IOException {
    throw new IOException(NO_BROWSING);
  }

  @Override
  public ConnectorSpec generateSpec(ConnectorContext context, ConnectorSpecRequest request)
      throws IOException {
    throw new IOException(NO_BROWSING);
  }
}
