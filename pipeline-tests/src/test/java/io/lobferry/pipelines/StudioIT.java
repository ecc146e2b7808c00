package io.lobferry.pipelines;

import static io.lobferry.pipelines.MistakesIT.changed;
import static io.lobferry.pipelines.SharedSandbox.SANDBOX;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.ibm.db2.jcc.DB2Driver;
import io.lobferry.cli.cdap.Bundle;
import io.lobferry.cli.cdap.CdapClient;
import io.lobferry.cli.cdap.Json;
import io.lobferry.cli.sandbox.Connections;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.BeforeClass;
import org.junit.Test;

/** The calls behind Studio's buttons. */
public class StudioIT {
  private static final CdapClient CDAP = SANDBOX.cdap();
  private static final Map<String, String> SOURCE = Connections.db2(SANDBOX.source());
  private static final Map<String, String> TARGET = Connections.target(SANDBOX.target());
  private static final Map<String, String> LAKE =
      Connections.storage(SANDBOX.lake().url(), SANDBOX.azurite().accountKey());
  private static final Map<String, String> WRONG_PASSWORD = Map.of("password", "5ecret-marker");
  private static final String SCHEMA =
      """
      {"type": "record", "name": "row", "fields": [
        {"name": "ID", "type": "int"}, {"name": "DOC", "type": ["bytes", "null"]}]}""";

  private static LobTable table;

  @BeforeClass
  public static void createTable() throws Exception {
    table = LobTable.create("STUDIO", 1);
  }

  @Test
  public void cdapFindsEveryPluginWithAllItsProperties() throws Exception {
    for (Bundle bundle : Bundle.built()) {
      Map<String, Set<String>> declared = new TreeMap<>();
      PackagedPlugin.in(bundle).forEach(p -> declared.put(p.id(), p.properties().keySet()));
      Map<String, Set<String>> found = new TreeMap<>();
      for (JsonObject plugin : CDAP.artifacts().plugins(bundle)) {
        String id = Json.text(plugin, "name") + "-" + Json.text(plugin, "type");
        found.put(id, plugin.getAsJsonObject("properties").keySet());
      }
      assertFalse(found.isEmpty());
      assertEquals(declared, found);
    }
  }

  @Test
  public void goodConnectionsPassTheirTest() {
    assertEquals(List.of(), CDAP.testConnection(Connections.DB2, SOURCE));
    assertEquals(List.of(), CDAP.testConnection(Connections.TARGET, TARGET));
    assertEquals(List.of(), CDAP.testConnection(Connections.STORAGE, LAKE));
  }

  @Test
  public void badConnectionsFailTheirTestAtTheProperty() {
    assertPointsAt(
        "password", CDAP.testConnection(Connections.DB2, changed(SOURCE, WRONG_PASSWORD)));
    assertPointsAt(
        "password", CDAP.testConnection(Connections.TARGET, changed(TARGET, WRONG_PASSWORD)));
    Map<String, String> wrongKey = Map.of("accountKey", "A".repeat(86) + "==");
    assertPointsAt("accountKey", CDAP.testConnection(Connections.STORAGE, changed(LAKE, wrongKey)));
    Map<String, String> noContainer = Map.of("location", SANDBOX.lake().url() + "-missing");
    assertPointsAt(
        "location", CDAP.testConnection(Connections.STORAGE, changed(LAKE, noContainer)));
  }

  @Test
  public void realJccLoadsAndReportsAClosedPort() throws Exception {
    Path jcc = Path.of(DB2Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    CDAP.artifacts().installDriver("jcc", jcc, DB2Driver.class.getName());
    String port = ClosedPort.find();

    List<JsonObject> failures =
        CDAP.testConnection(
            Connections.DB2, changed(SOURCE, Map.of("jdbcPluginName", "jcc", "port", port)));

    assertPointsAt("host", failures);
    String message = Json.text(failures.get(0), "message");
    assertTrue(message, message.contains("127.0.0.1:" + port) && message.contains("-4499"));
  }

  @Test
  public void getSchemaReadsTheTable() {
    JsonElement answer = validate(Stage.db2(table));
    assertEquals(List.of(), Json.objects(answer, "failures"));
    assertEquals(
        List.of("ID", "PART", "DOC"),
        Json.objects(answer, "spec", "outputSchema", "fields").stream()
            .map(f -> Json.text(f, "name"))
            .toList());
  }

  @Test
  public void validationPointsAtTheProperty() {
    assertRefuses(Stage.db2(table), "tableName", "NO_SUCH_TABLE");
    assertRefuses(Stage.db2(table), "splitBy", "NO_SUCH_COLUMN");
    assertRefuses(Stage.db2(table), "numSplits", "many");
    assertRefuses(Stage.action("VALUES 1"), "query", " ");
    assertRefuses(Stage.azureLob(table), "keyFields", "NO_SUCH_FIELD");
    assertRefuses(Stage.azureLob(table), "nameTemplate", "constant");
    assertRefuses(Stage.upload(table), "lobFields", "NO_SUCH_FIELD");
    assertRefuses(
        Stage.lobMetadata("target", "STUDIO_ROWS", "ID").with("createTable", "true"),
        "keyFields",
        "NO_SUCH_FIELD");
  }

  /** The stage is valid as it is, and not with this value. */
  private static void assertRefuses(Stage stage, String property, String value) {
    assertEquals(List.of(), Json.objects(validate(stage), "failures"));
    assertPointsAt(property, Json.objects(validate(stage.with(property, value)), "failures"));
  }

  private static void assertPointsAt(String property, List<JsonObject> failures) {
    String all = failures.toString();
    System.err.println(all);
    assertEquals(all, 1, failures.size());
    assertEquals(
        all,
        List.of(property),
        Json.objects(failures.get(0), "causes").stream()
            .map(c -> Json.text(c, "attributes", "stageConfig"))
            .toList());
    assertFalse(all, Json.text(failures.get(0), "correctiveAction").isBlank());
    assertFalse(all, all.contains("5ecret-marker"));
  }

  private static JsonElement validate(Stage stage) {
    boolean hasInput = !stage.type().matches("batchsource|action");
    Object input = Map.of("stage", "read", "schema", JsonParser.parseString(SCHEMA));
    Object request =
        Map.of("stage", stage.json(), "inputSchemas", hasInput ? List.of(input) : List.of());
    return CDAP.rest().post(CDAP.studioPath() + "/validations/stage", request);
  }
}
