package io.lobferry.database.connect;

import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that rolls back before it closes, as jcc refuses to close in a unit of work. */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Connection connection;

  private Session(Connection connection) {
    this.connection = connection;
  }

  static Session begin(Connection connection) throws SQLException {
    Session session = new Session(connection);
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      session.close();
      throw e;
    }
    return session;
  }

  public Connection connection() {
    return connection;
  }

  /** Never throws: work that was not committed is gone either way. */
  @Override
  public void close() {
    try (Connection closing = connection) {
      if (!closing.isClosed() && !closing.getAutoCommit()) {
        closing.rollback();
      }
    } catch (SQLException e) {
      LOG.debug("A connection did not close cleanly: SQLSTATE {}", e.getSQLState());
    }
  }
}
