package io.lobferry.database.write;

import io.lobferry.database.LobferryException;
import io.lobferry.database.connect.DatabaseException;
import io.lobferry.database.connect.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's upserts into one table, a transaction for each batch. Made by {@link
 * Destination#open}. For one thread at a time.
 */
public final class Upserter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Upserter.class);

  /** Estimated heap. It also keeps a batch under IBM i's 16 MB for a block insert. */
  private static final long BYTES_PER_BATCH = 8 << 20;

  private static final int BYTES_PER_VALUE = 32;

  private final Target target;
  private final Layout layout;
  private final Retry retry;
  private final int keyCount;
  private final SeenKeys seen = new SeenKeys();
  private final List<Object[]> batch = new ArrayList<>();
  private long batchBytes;
  private @Nullable Session session;
  private @Nullable BatchWriter writer;
  private boolean announced;
  private @Nullable RuntimeException failure;

  Upserter(Target target, Layout layout, Retry retry) {
    this.target = target;
    this.layout = layout;
    this.retry = retry;
    this.keyCount = layout.keyColumns().size();
  }

  /** Checks a row and adds it to the batch. The values are in the order of the fields. */
  public void write(@Nullable Object[] values) {
    Object[] row = layout.convert(values);
    SeenKeys.Verdict verdict = seen.see(Arrays.copyOf(row, keyCount), values);
    if (verdict == SeenKeys.Verdict.CONFLICT) {
      throw new LobferryException(
          String.format(
              "Two different rows for table %s have the key %s, so one would replace the other."
                  + " Choose key fields that identify a row.",
              layout.table(), layout.keyOf(row)));
    }
    if (verdict == SeenKeys.Verdict.NEW) {
      batch.add(row);
      batchBytes += sizeOf(row);
      if (batch.size() >= target.dialect().rowsPerBatch() || batchBytes >= BYTES_PER_BATCH) {
        flush();
      }
    }
  }

  /** Returns once every row so far is committed. After one failure it always fails. */
  public void flush() {
    if (failure != null) {
      throw new LobferryException(String.valueOf(failure.getMessage()), failure);
    }
    try {
      if (!batch.isEmpty()) {
        commitOrNarrow(batch);
      }
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    } finally {
      batch.clear();
      batchBytes = 0;
    }
  }

  /** Frees the connection. Rows written since the last {@link #flush} are not committed. */
  @Override
  public void close() {
    disconnect();
    seen.close();
  }

  /**
   * Halves a refused batch until one row is left. That also settles a race in which another task
   * inserted a key first: the next attempt finds the row.
   */
  private void commitOrNarrow(List<Object[]> rows) {
    try {
      commit(rows);
    } catch (DatabaseException e) {
      // Without a writer the login failed. Class 42 is about the statement or a privilege.
      if (!announced || e.property() != null || e.sqlState().startsWith("42")) {
        throw e;
      }
      if (rows.size() == 1) {
        commit(rows);
      } else {
        commitOrNarrow(rows.subList(0, rows.size() / 2));
        commitOrNarrow(rows.subList(rows.size() / 2, rows.size()));
      }
    }
  }

  private void commit(List<Object[]> rows) {
    retry.run(target::isTransient, () -> attempt(rows));
  }

  private List<Object[]> attempt(List<Object[]> rows) {
    boolean committed = false;
    try {
      Session open = session == null ? target.connect() : session;
      session = open;
      writerOn(open).write(rows);
      open.connection().commit();
      committed = true;
      return rows;
    } catch (SQLException e) {
      String what =
          rows.size() == 1
              ? "the row with the key " + layout.keyOf(rows.get(0))
              : rows.size() + " rows";
      throw target.failure("write " + what + " to " + layout.table(), e);
    } finally {
      if (!committed) {
        // A new session is the one state that is the same after every kind of failure.
        disconnect();
      }
    }
  }

  private BatchWriter writerOn(Session open) throws SQLException {
    if (writer == null) {
      writer = target.dialect().upsert(open.connection(), layout);
      if (!announced) {
        LOG.info("Upserting into {} ({}) by {}.", layout.table(), target, writer.method());
        if (layout.keyIndex() == KeyIndex.NONE) {
          LOG.warn("{} has no index on its key, so writing slows as it grows.", layout.table());
        }
        announced = true;
      }
    }
    return writer;
  }

  private void disconnect() {
    if (session != null) {
      session.close();
    }
    session = null;
    writer = null;
  }

  private static long sizeOf(Object[] row) {
    long bytes = (long) BYTES_PER_VALUE * row.length;
    for (Object value : row) {
      if (value instanceof String) {
        bytes += 2L * ((String) value).length();
      } else if (value instanceof byte[]) {
        bytes += ((byte[]) value).length;
      }
    }
    return bytes;
  }
}
