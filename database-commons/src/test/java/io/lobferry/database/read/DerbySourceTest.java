package io.lobferry.database.read;

import io.lobferry.testkit.DerbyServer;
import io.lobferry.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.AfterClass;
import org.junit.BeforeClass;

/** The contract on Derby, whose SQL and DRDA client are close relatives of Db2's. */
public class DerbySourceTest extends SourceContract {
  private static DerbyServer server;
  private static TestDatabase database;

  @BeforeClass
  public static void start() throws Exception {
    server = DerbyServer.start(Files.createDirectories(Path.of("target", "derby")));
    database = server.createDatabase(UUID.randomUUID().toString());
  }

  @AfterClass
  public static void stop() throws Exception {
    server.close();
  }

  @Override
  protected TestDatabase database() {
    return database;
  }
}
