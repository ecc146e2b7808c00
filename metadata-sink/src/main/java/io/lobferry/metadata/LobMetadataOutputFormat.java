package io.lobferry.metadata;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.lobferry.database.hadoop.DirectOutputFormat;
import io.lobferry.database.hadoop.JobPlan;
import io.lobferry.metadata.write.MetadataPlan;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The class that Hadoop and Spark load by name, from this bundle's exported package. */
public final class LobMetadataOutputFormat extends DirectOutputFormat<StructuredRecord> {
  @Override
  public RecordWriter<NullWritable, StructuredRecord> getRecordWriter(TaskAttemptContext context)
      throws IOException {
    Configuration configuration = context.getConfiguration();
    return JobPlan.read(configuration, MetadataPlan.class).writer(configuration.getClassLoader());
  }
}
