package io.lobferry.database.hadoop;

import io.lobferry.database.split.Assignment;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** Key ranges on their way to a task. */
public abstract class RangeSplit extends InputSplit implements Writable {
  private byte[] assignment = {};

  RangeSplit holding(Assignment ranges) throws IOException {
    assignment = JobPlan.toBytes(ranges);
    return this;
  }

  Assignment assignment() throws IOException {
    return JobPlan.fromBytes(assignment, Assignment.class);
  }

  /** Unknown, but some engines skip a split of length zero. */
  @Override
  public long getLength() {
    return 1;
  }

  @Override
  public String[] getLocations() {
    return new String[0];
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(assignment.length);
    out.write(assignment);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    assignment = new byte[in.readInt()];
    in.readFully(assignment);
  }
}
