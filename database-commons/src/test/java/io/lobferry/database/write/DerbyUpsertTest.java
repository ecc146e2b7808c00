package io.lobferry.database.write;

import io.lobferry.testkit.DerbyServer;
import io.lobferry.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.LocalTime;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The write contract on Derby, which locks tables and pads comparisons as Db2 does. */
public class DerbyUpsertTest extends JdbcContract {
  @ClassRule public static final TemporaryFolder FOLDER = new TemporaryFolder();

  private static DerbyServer server;
  private static TestDatabase database;

  @BeforeClass
  public static void start() throws Exception {
    server = DerbyServer.start(FOLDER.getRoot().toPath());
    database = server.createDatabase("TARGET");
    database.execute(
        "CALL SYSCS_UTIL.SYSCS_SET_DATABASE_PROPERTY('derby.locks.deadlockTimeout', '1')");
  }

  @AfterClass
  public static void stop() throws Exception {
    server.close();
  }

  @Override
  TestDatabase database() {
    return database;
  }

  @Override
  boolean padsKeys() {
    return true;
  }

  /** Derby reads a literal in the JVM's zone, which moves one that the zone skips. */
  @Override
  String isAt(String column, String timestamp) {
    return timestamp.equals("2023-10-01 02:15:00")
        ? "HOUR(" + column + ") = 2 AND MINUTE(" + column + ") = 15"
        : super.isAt(column, timestamp);
  }

  @Override
  LocalTime lastTime() {
    return LocalTime.of(23, 59, 59);
  }

  @Override
  void createTableThatNotesUpdates() throws SQLException {
    create("id INTEGER, path VARCHAR(9), touched INTEGER");
    execute(
        "CREATE TRIGGER %s_t AFTER UPDATE OF path ON %s REFERENCING NEW AS n FOR EACH ROW"
            + " UPDATE %s SET touched = 1 WHERE id = n.id");
  }

  @Test
  public void racingTasksDoNotDuplicateWithoutAKey() throws Exception {
    assertRacingTasksDoNotDuplicateWithoutAKey();
  }
}
