package io.lobferry.database.hadoop;

import io.cdap.cdap.api.data.format.StructuredRecord;
import io.lobferry.database.read.ReadPlan;
import io.lobferry.database.read.RecordCursor;
import io.lobferry.database.split.KeyRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a {@link ReadPlan} on either engine. Each bundle exports a subclass, and one of the split.
 */
public abstract class DatabaseInputFormat extends InputFormat<NullWritable, StructuredRecord> {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseInputFormat.class);

  protected abstract RangeSplit newSplit();

  /** Planned here and not in prepareRun, whose transaction a long index scan would outlast. */
  @Override
  public List<InputSplit> getSplits(JobContext context) throws IOException {
    Configuration configuration = context.getConfiguration();
    ReadPlan plan = JobPlan.read(configuration, ReadPlan.class);
    List<InputSplit> splits = new ArrayList<>();
    for (KeyRange range : plan.split(configuration.getClassLoader())) {
      splits.add(newSplit().holding(range));
    }
    LOG.info("Reading {} in {} split(s).", plan.name(), splits.size());
    return splits;
  }

  @Override
  public RecordReader<NullWritable, StructuredRecord> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new RangeReader();
  }

  private static final class RangeReader extends RecordReader<NullWritable, StructuredRecord> {
    private @Nullable RecordCursor cursor;
    private @Nullable StructuredRecord current;

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
      Configuration configuration = context.getConfiguration();
      cursor =
          JobPlan.read(configuration, ReadPlan.class)
              .open(
                  ((RangeSplit) split).range(), configuration.getClassLoader(), context::progress);
    }

    @Override
    public boolean nextKeyValue() {
      // Let go of the last record first: it may hold a large value.
      current = null;
      current = Objects.requireNonNull(cursor).next();
      return current != null;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public @Nullable StructuredRecord getCurrentValue() {
      return current;
    }

    /** A range's number of rows is not known. */
    @Override
    public float getProgress() {
      return 0;
    }

    @Override
    public void close() {
      if (cursor != null) {
        cursor.close();
      }
    }
  }
}
