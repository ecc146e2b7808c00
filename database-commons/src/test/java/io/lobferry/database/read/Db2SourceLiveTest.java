package io.lobferry.database.read;

import static org.junit.Assume.assumeTrue;

import com.ibm.db2.jcc.DB2Driver;
import io.lobferry.testkit.TestDatabase;
import org.junit.BeforeClass;

/** The contract on a real Db2 through jcc. It needs an empty database, and leaves its tables. */
public class Db2SourceLiveTest extends SourceContract {
  private static final String PREFIX = "LOBFERRY_LIVE_DB2_";

  @BeforeClass
  public static void requireServer() {
    assumeTrue(PREFIX + "HOST is not set", System.getenv(PREFIX + "HOST") != null);
  }

  @Override
  protected TestDatabase database() {
    return new TestDatabase(
        new DB2Driver(),
        "db2",
        System.getenv(PREFIX + "HOST"),
        Integer.parseInt(System.getenv().getOrDefault(PREFIX + "PORT", "50000")),
        System.getenv(PREFIX + "DATABASE"),
        System.getenv(PREFIX + "USER"),
        System.getenv(PREFIX + "PASSWORD"));
  }
}
