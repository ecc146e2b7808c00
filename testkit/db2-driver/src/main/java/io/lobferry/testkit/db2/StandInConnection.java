package io.lobferry.testkit.db2;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Refuses to close inside a unit of work, as jcc does. */
final class StandInConnection extends Wrapper<Connection> {
  final Engine engine;
  private volatile boolean inUnitOfWork;

  StandInConnection(Connection real, Engine engine) {
    super(real, Connection.class);
    this.engine = engine;
  }

  void beginWork() throws SQLException {
    inUnitOfWork = !real.isClosed() && !real.getAutoCommit();
  }

  @Override
  @Nullable Object answer(Method method, Object[] arguments) throws Exception {
    switch (method.getName()) {
      case "close" -> {
        if (inUnitOfWork) {
          throw SqlCodes.driverError(
              "Close was requested while a transaction is in progress", -4471, "25000");
        }
      }
      case "commit", "setAutoCommit" -> inUnitOfWork = false;
      case "rollback" -> inUnitOfWork &= arguments.length > 0;
      case "prepareStatement", "prepareCall" -> arguments[0] = engine.reword((String) arguments[0]);
      case "getSchema" -> {
        beginWork();
        return StandInCatalog.padded(real.getSchema());
      }
      default -> {}
    }
    Object result = pass(method, arguments);
    if (result instanceof Statement statement) {
      return new StandInStatement(
              statement, method.getReturnType().asSubclass(Statement.class), this)
          .proxy();
    }
    return result instanceof DatabaseMetaData catalog
        ? new StandInCatalog(catalog).proxy()
        : result;
  }
}
