package io.lobferry.lob;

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
import io.lobferry.database.cdap.Validation;
import java.io.IOException;

/** A saved connection to a container. */
@Plugin(type = Connector.PLUGIN_TYPE)
@Name(AzureStorageConnector.NAME)
@Category("Azure")
@Description("A connection to a container in Azure Data Lake Storage Gen2 or Blob Storage.")
public final class AzureStorageConnector implements Connector {
  static final String NAME = "AzureStorage";

  private final StorageConfig config;

  public AzureStorageConnector(StorageConfig config) {
    this.config = config;
  }

  @Override
  public void test(ConnectorContext context) {
    Validation validation = new Validation(config, context.getFailureCollector());
    validation.check(config::test);
    validation.finish();
  }

  @Override
  public BrowseDetail browse(ConnectorContext context, BrowseRequest request) throws IOException {
    throw cannotBrowse();
  }

  @Override
  public ConnectorSpec generateSpec(ConnectorContext context, ConnectorSpecRequest request)
      throws IOException {
    throw cannotBrowse();
  }

  private static IOException cannotBrowse() {
    return new IOException("An AzureStorage connection cannot be browsed. Type the folder's name.");
  }
}
