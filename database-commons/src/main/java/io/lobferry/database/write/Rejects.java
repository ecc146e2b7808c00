package io.lobferry.database.write;

import io.lobferry.database.LobferryException;
import io.lobferry.database.sql.TableName;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task's bad rows. Each is stored under a hash of itself, so a rerun finds it again. */
final class Rejects implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Rejects.class);

  /** Escapes may make the JSON three times as large, and it is built on the heap. */
  private static final int MOST_ROW_BYTES = 20 << 20;

  private final RejectTable table;
  private final String target;
  private final List<InputField> fields;
  private final ClassLoader drivers;
  private final RowDigest digest = new RowDigest();
  private final Map<ByteBuffer, Integer> copies = new HashMap<>();
  private @Nullable Upserter writer;
  private @Nullable LobferryException unflushed;
  private long count;

  Rejects(RejectTable table, TableName target, List<InputField> fields, ClassLoader drivers) {
    this.table = table;
    this.target = target.toString();
    this.fields = fields;
    this.drivers = drivers;
  }

  /** A row that its sender's reuse of an array cannot change. */
  static @Nullable Object[] copyOf(@Nullable Object[] values) {
    return Arrays.stream(values).map(v -> isBytes(v) ? LargeValue.kept(v) : v).toArray();
  }

  void add(@Nullable Object[] values, LobferryException reason) {
    if (Batch.sizeOf(values) > MOST_ROW_BYTES) {
      throw new LobferryException(
          reason.getMessage() + " The row is over 20 MiB, too large to keep and skip.", reason);
    }
    if (writer == null) {
      writer = table.open(drivers);
    }
    byte[] json = jsonOf(values).getBytes(StandardCharsets.US_ASCII);
    writer.write(
        new Object[] {
          idOf(json),
          table.run,
          Instant.ofEpochMilli(System.currentTimeMillis()),
          printable(target, RejectTable.LONGEST_REASON / 2),
          printable(String.valueOf(reason.getMessage()), RejectTable.LONGEST_REASON),
          json
        });
    unflushed = reason;
    if (++count > table.limit) {
      flush();
    }
  }

  /** Commits the rejects, and fails if the run's tasks together have too many. */
  void flush() {
    LobferryException last = unflushed;
    if (writer == null || last == null) {
      return;
    }
    writer.flush();
    unflushed = null;
    long total = Math.max(count, table.count(drivers));
    if (total > table.limit) {
      throw new LobferryException(
          String.format(
              "There are more bad rows than maxBadRows, which is %s. They are in the table %s."
                  + " The last one: %s",
              table.limit, table, last.getMessage()),
          last);
    }
    LOG.warn("{} bad row(s) for {} are in {}, with run_id {}.", total, target, table, table.run);
  }

  @Override
  public void close() {

    if (writer != null) {
      writer.close();
    }
  }

  /** A task numbers identical rows, so that each is kept. */
  private String idOf(byte[] json) {
    ByteBuffer row = digest.of(new Object[] {target, json});
    ByteBuffer id = digest.of(new Object[] {row, copies.merge(row, 1, Integer::sum)});
    return String.format(
        "%016x%016x%016x%016x", id.getLong(), id.getLong(), id.getLong(), id.getLong());
  }

  private String jsonOf(@Nullable Object[] values) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      json.add(
          quoted(fields.get(i).name()) + ":" + (value == null ? "null" : quoted(textOf(value))));
    }
    return json.toString();
  }

  private static String textOf(Object value) {
    if (isBytes(value)) {
      ByteBuffer base64 = Base64.getEncoder().encode(LargeValue.kept(value));
      return StandardCharsets.US_ASCII.decode(base64).toString();
    }
    return value instanceof BigDecimal ? ((BigDecimal) value).toPlainString() : value.toString();
  }

  private static boolean isBytes(@Nullable Object value) {
    return value instanceof byte[] || value instanceof ByteBuffer;
  }

  private static String quoted(String text) {
    return '"'
        + printable(text.replace("\\", "\\\\").replace("\"", "\\\""), Integer.MAX_VALUE)
        + '"';
  }

  /** In ASCII, since a character that the database cannot hold may be the very reason. */
  private static String printable(String text, int longest) {
    StringBuilder ascii = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= ' ' && c <= '~') {
        ascii.append(c);
      } else {
        ascii.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      }
    }
    return ascii.substring(0, Math.min(ascii.length(), longest));
  }
}
