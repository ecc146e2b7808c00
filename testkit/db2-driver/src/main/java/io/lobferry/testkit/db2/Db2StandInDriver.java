package io.lobferry.testkit.db2;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@code jdbc:db2://host:port/database} to an H2 or Derby server, and is as strict as IBM
 * documents jcc to be. jcc itself refuses both servers.
 */
public final class Db2StandInDriver implements Driver {
  /** A database whose name starts like this is on Derby; any other is on H2. */
  public static final String DERBY_PREFIX = "derby_";

  /** Text that stands for stored bytes that are invalid in the code page: reading it is -4220. */
  public static final String INVALID_BYTES = "\uFDD0C3"; // starts with a noncharacter

  /** Text that stands for a character that the server substitutes, with the warning 01517. */
  public static final String UNCONVERTIBLE = "\uFDD01A";

  private static final Pattern URL =
      Pattern.compile("jdbc:db2://([^/]+:\\d+)/([^:;]+)(?::(?:[^=;]+=[^;]*;)+)?");

  @Override
  public @Nullable Connection connect(String url, Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw SqlCodes.driverError("Invalid database URL syntax", -4461, "42815");
    }
    Engine engine = parts.group(2).startsWith(DERBY_PREFIX) ? Engine.DERBY : Engine.H2;
    Properties credentials = new Properties();
    credentials.setProperty("user", info.getProperty("user", ""));
    credentials.setProperty("password", info.getProperty("password", ""));
    try {
      Connection real = engine.connect(parts.group(1), parts.group(2), credentials);
      return new StandInConnection(real, engine).proxy();
    } catch (SQLException e) {
      throw SqlCodes.asDb2(e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith("jdbc:db2://");
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 4;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
