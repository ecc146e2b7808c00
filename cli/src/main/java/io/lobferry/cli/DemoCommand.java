package io.lobferry.cli;

import io.lobferry.cli.cdap.Engine;
import io.lobferry.cli.demo.LobDemo;
import io.lobferry.cli.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** bin/lobferry demo. */
@Command(
    name = "demo",
    description = "Runs an example on sample data in a sandbox of its own, and checks the result.")
final class DemoCommand extends Subcommand {
  enum Example {
    LOB
  }

  @Parameters(arity = "0..1", paramLabel = "lob", description = "Moves a table's BLOBs to blobs.")
  Example example = Example.LOB;

  @Option(names = "--engine", paramLabel = "spark|mapreduce", description = "Default: spark.")
  Engine engine = Engine.SPARK;

  @Override
  void run() throws IOException, SQLException {
    Path folder =
        Files.createTempDirectory(Files.createDirectories(Checkout.stateFolder()), "demo");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> clearAway(folder)));
    try (Sandbox sandbox = new Sandbox(folder, List.of(), this::progress)) {
      List<String> summary =
          switch (example) {
            case LOB -> LobDemo.run(sandbox, engine, this::progress);
          };
      summary.forEach(this::result);
    }
  }

  /** Ctrl-C skips the sandbox's own close. */
  private void clearAway(Path folder) {
    Sandbox.killServersOf(ProcessHandle.current());
    try {
      Sandbox.delete(folder);
    } catch (IOException e) {
      progress("Could not delete " + folder + ": " + e);
    }
  }
}
