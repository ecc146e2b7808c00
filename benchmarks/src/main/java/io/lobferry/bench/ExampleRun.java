package io.lobferry.bench;

import io.lobferry.cli.Checkout;
import io.lobferry.cli.cdap.Deployment;
import io.lobferry.cli.cdap.Pipeline;
import io.lobferry.cli.cdap.Run;
import io.lobferry.cli.sandbox.Sandbox;
import java.sql.SQLException;
import java.util.Map;

/** Our contender: examples/lob-to-adls.json as it is shipped, on a table of ID and BODY. */
final class ExampleRun {
  static final String METADATA_TABLE = "lob_metadata";

  private static final String EMPTY_TABLE = "NOTHING";

  private final Sandbox sandbox;
  private final Deployment deployment;

  ExampleRun(Sandbox sandbox) throws SQLException {
    this.sandbox = sandbox;
    Pipeline example = Pipeline.read(Checkout.root().resolve("examples/lob-to-adls.json"));
    this.deployment = sandbox.cdap().deploy(example, notice -> {});
    createTable(EMPTY_TABLE);
  }

  void createTable(String table) throws SQLException {
    sandbox.source().execute("CREATE TABLE " + table + " (ID INT PRIMARY KEY, BODY BLOB(2G))");
  }

  Cost of(String table) throws Exception {
    Map<String, String> arguments =
        Map.of("table", table, "keys", "ID", "lobs", "BODY", "metadataTable", METADATA_TABLE);
    return Cost.inProcess(
        sandbox.server().pid(),
        () -> {
          Run run = deployment.start(arguments);
          run.await(progress -> {});
          run.requireCompleted();
        });
  }

  /** The engine's fixed cost: the same run over no rows. */
  Cost startUp() throws Exception {
    return of(EMPTY_TABLE);
  }

  void emptyLake() {
    sandbox.container().delete();
    sandbox.container().create();
  }
}
