package io.lobferry.pipelines;

import static io.lobferry.pipelines.SharedSandbox.SANDBOX;
import static org.junit.Assert.assertEquals;

import io.lobferry.cli.cdap.Deployment;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** A table is emptied only for rows that are known to fit it. */
public class TruncateIT extends OnEachEngine {
  @Test
  public void anUnknownInputSchemaLeavesTheTableAlone() throws Exception {
    LobTable source = table("FRESH", 2);
    LobTable target = table("EMPTIED", 3);
    String ids = "SELECT ID FROM " + target.name() + " ORDER BY ID";
    Stage sink =
        new Stage("write", "batchsink", "Db2", Map.of("referenceName", "emptied"))
            .using("source")
            .with("tableName", target.name())
            .with("truncateTable", "true");
    // A name that an action sets is not known when CDAP works the schemas out.
    Stage naming = Stage.action("VALUES '" + source.name() + "'").with("argumentNames", "late");
    Deployment blind = deploy(source, naming, Stage.db2(source).with("tableName", "${late}"), sink);

    assertFails(blind.start(Map.of()), "truncateTable", "output schema");
    assertEquals(List.of("1", "2", "3"), SANDBOX.source().rows(ids));

    complete(deploy(target, Stage.db2(source), sink));
    assertEquals(List.of("1", "2"), SANDBOX.source().rows(ids));
  }
}
