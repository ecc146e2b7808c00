package io.lobferry.metadata.write;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.lobferry.database.write.Destination;
import io.lobferry.database.write.record.FieldMapping;
import java.io.Serializable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;

/** What prepareRun hands to the tasks. */
public final class MetadataPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Destination destination;
  private final FieldMapping mapping;

  public MetadataPlan(Destination destination, FieldMapping mapping) {
    this.destination = destination;
    this.mapping = mapping;
  }

  public RecordWriter<NullWritable, StructuredRecord> writer(ClassLoader drivers) {
    return new MetadataWriter(destination, mapping, drivers);
  }
}
