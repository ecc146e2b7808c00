package io.lobferry.metadata;

import static io.lobferry.metadata.LobMetadataConfig.COLUMN_MAPPING;
import static io.lobferry.metadata.LobMetadataConfig.CONNECTION;
import static io.lobferry.metadata.LobMetadataConfig.CREATE_TABLE;
import static io.lobferry.metadata.LobMetadataConfig.KEY_FIELDS;
import static io.lobferry.metadata.LobMetadataConfig.REFERENCE_NAME;
import static io.lobferry.metadata.LobMetadataConfig.TABLE_NAME;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Metadata;
import io.cdap.cdap.api.annotation.MetadataProperty;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.annotation.Plugin;
import io.cdap.cdap.api.data.batch.Output;
import io.cdap.cdap.api.data.format.StructuredRecord;
import io.cdap.cdap.api.data.schema.Schema;
import io.cdap.cdap.api.dataset.DatasetManagementException;
import io.cdap.cdap.api.dataset.lib.KeyValue;
import io.cdap.cdap.api.lineage.field.EndPoint;
import io.cdap.cdap.etl.api.Emitter;
import io.cdap.cdap.etl.api.PipelineConfigurer;
import io.cdap.cdap.etl.api.StageConfigurer;
import io.cdap.cdap.etl.api.batch.BatchSink;
import io.cdap.cdap.etl.api.batch.BatchSinkContext;
import io.cdap.cdap.etl.api.connector.Connector;
import io.lobferry.database.cdap.Lineage;
import io.lobferry.database.cdap.Validation;
import io.lobferry.database.hadoop.JobPlan;
import io.lobferry.database.write.Destination;
import io.lobferry.database.write.InputField;
import io.lobferry.database.write.Layout;
import io.lobferry.database.write.Target;
import io.lobferry.metadata.write.ColumnLineage;
import io.lobferry.metadata.write.MetadataPlan;
import io.lobferry.metadata.write.UploadedFields;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.jspecify.annotations.Nullable;

/** Upserts rows, typically those of AzureLobUpload, into a database table. */
@Plugin(type = BatchSink.PLUGIN_TYPE)
@Name("LobMetadata")
@Description(
    "Upserts rows, such as blob paths with their keys, into Azure SQL, SQL Server, PostgreSQL or"
        + " any JDBC database.")
@Metadata(
    properties =
        @MetadataProperty(key = Connector.PLUGIN_TYPE, value = TargetDatabaseConnector.NAME))
public final class LobMetadataSink
    extends BatchSink<StructuredRecord, NullWritable, StructuredRecord> {
  private final LobMetadataConfig config;

  public LobMetadataSink(LobMetadataConfig config) {
    this.config = config;
  }

  @Override
  public void configurePipeline(PipelineConfigurer configurer) {
    Validation.configuring(config, configurer, validation -> configure(configurer, validation));
  }

  private void configure(PipelineConfigurer configurer, Validation validation) {
    StageConfigurer stage = configurer.getStageConfigurer();
    Schema input = stage.getInputSchema();
    checkProperties(validation, input);
    validation.finish();
    validation.check(
        () ->
            config
                .connection()
                .register(configurer)
                .ifPresent(target -> checkTarget(validation, target, input)),
        CONNECTION);
    validation.finish();
  }

  @Override
  public void prepareRun(BatchSinkContext context) throws IOException, DatasetManagementException {
    Schema input = context.getInputSchema();
    Validation validation = new Validation(config, context.getFailureCollector());
    checkProperties(validation, input);
    Target target = validation.require(() -> config.connection().load(context));
    Destination destination = config.destination(target);
    if (input == null || context.isPreviewEnabled()) {
      validation.check(() -> checkTarget(validation, target, input));
      validation.finish();
    }
    // Without the input's schema, whose names need not be the table's.
    EndPoint dataset = Lineage.dataset(context, config.referenceName(), null);
    if (input != null && !context.isPreviewEnabled()) {
      List<InputField> fields = fieldsOf(input);
      Layout layout = validation.require(() -> destination.prepare(fields));
      context.record(ColumnLineage.of(fields, layout, dataset));
    }
    MetadataPlan plan = new MetadataPlan(destination, config.mapping());
    context.addOutput(
        Output.of(config.referenceName(), new JobPlan(LobMetadataOutputFormat.class, plan)));
  }

  @Override
  public void transform(
      StructuredRecord input, Emitter<KeyValue<NullWritable, StructuredRecord>> emitter) {
    emitter.emit(new KeyValue<>(NullWritable.get(), input));
  }

  private void checkProperties(Validation validation, @Nullable Schema input) {
    validation.check(config::referenceName, REFERENCE_NAME);
    validation.check(config::table, TABLE_NAME);
    validation.check(config::createsTable, CREATE_TABLE);
    Runnable mapping = input == null ? config::mapping : () -> fieldsOf(input);
    validation.check(mapping, KEY_FIELDS, COLUMN_MAPPING);
  }

  /** Checks as much as is known, and writes nothing. */
  private void checkTarget(Validation validation, Target target, @Nullable Schema input) {
    if (!validation.knows(TABLE_NAME, CREATE_TABLE)) {
      target.test();
    } else if (input == null || !validation.knows(KEY_FIELDS, COLUMN_MAPPING)) {
      config.destination(target).check();
    } else {
      config.destination(target).check(fieldsOf(input));
    }
  }

  private List<InputField> fieldsOf(Schema input) {
    return UploadedFields.of(input, config.mapping());
  }
}
