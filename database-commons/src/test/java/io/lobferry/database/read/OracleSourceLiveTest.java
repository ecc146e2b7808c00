package io.lobferry.database.read;

import static org.junit.Assume.assumeTrue;

import io.lobferry.testkit.TestDatabase;
import oracle.jdbc.OracleDriver;
import org.junit.BeforeClass;

/** The contract on a real Oracle. It needs a user with an empty schema, and leaves its tables. */
public class OracleSourceLiveTest extends OracleContract {
  private static final String PREFIX = "LOBFERRY_LIVE_ORACLE_";

  @BeforeClass
  public static void requireServer() {
    assumeTrue(PREFIX + "HOST is not set", System.getenv(PREFIX + "HOST") != null);
  }

  @Override
  protected TestDatabase database() {
    return new TestDatabase(
        new OracleDriver(),
        "oracle:thin:@tcp",
        System.getenv(PREFIX + "HOST"),
        Integer.parseInt(System.getenv().getOrDefault(PREFIX + "PORT", "1521")),
        System.getenv(PREFIX + "SERVICE"),
        System.getenv(PREFIX + "USER"),
        System.getenv(PREFIX + "PASSWORD"));
  }
}
