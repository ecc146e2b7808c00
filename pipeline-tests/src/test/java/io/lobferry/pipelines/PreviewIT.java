package io.lobferry.pipelines;

import static io.lobferry.pipelines.SharedSandbox.SANDBOX;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.lobferry.cli.Pause;
import io.lobferry.cli.cdap.CdapClient;
import io.lobferry.cli.cdap.Json;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** Preview shows records and writes nothing. */
public class PreviewIT extends OnEachEngine {
  @Test
  public void sinkAndActionWriteNothing() throws Exception {
    LobTable table = table("PREVIEW_SINK", 3);

    preview(
        table,
        Stage.action("DELETE FROM " + table.name()),
        Stage.db2(table),
        Stage.azureLob(table));

    assertEquals(3, table.lobs().size());
  }

  @Test
  public void transformAndMetadataSinkWriteNothing() throws Exception {
    LobTable table = table("PREVIEW_TRANSFORM", 3);

    preview(
        table,
        Stage.db2(table),
        Stage.upload(table),
        Stage.lobMetadata("target", table.metadataTable(), "ID").with("createTable", "true"));
  }

  private void preview(LobTable table, Stage... stages) throws Exception {
    CdapClient cdap = SANDBOX.cdap();
    JsonObject request =
        cdap.request(Stage.pipeline("preview", engine, stages), System.err::println);
    request.add(
        "preview",
        Json.of(Map.of("programName", "DataPipelineWorkflow", "programType", "Workflow")));
    request.getAsJsonObject("config").addProperty("numOfRecordsPreview", 100);
    String previews = cdap.namespacePath() + "/previews";
    String path = previews + "/" + Json.text(cdap.rest().post(previews, request), "application");

    JsonElement status;
    do {
      Pause.briefly();
      status = cdap.rest().get(path + "/status");
    } while (Json.text(status, "status").matches("WAITING|ACQUIRED|INIT|RUNNING"));

    assertEquals(status.toString(), "COMPLETED", Json.text(status, "status"));
    String beforeSink = stages[stages.length - 2].name();
    JsonElement shown = cdap.rest().get(path + "/tracers/" + beforeSink);
    assertEquals(3, Json.objects(shown, "records.out").size());
    assertEquals(List.of(), table.blobs());
    assertFalse(
        SANDBOX
            .target()
            .rows("SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES")
            .contains(table.metadataTable()));
  }
}
