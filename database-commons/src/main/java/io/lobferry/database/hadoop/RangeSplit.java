package io.lobferry.database.hadoop;

import io.lobferry.database.split.KeyRange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** A key range on its way to a task. */
public abstract class RangeSplit extends InputSplit implements Writable {
  private byte[] range = {};

  RangeSplit holding(KeyRange keyRange) throws IOException {
    range = JobPlan.toBytes(keyRange);
    return this;
  }

  KeyRange range() throws IOException {
    return JobPlan.fromBytes(range, KeyRange.class);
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
    out.writeInt(range.length);
    out.write(range);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    range = new byte[in.readInt()];
    in.readFully(range);
  }
}
