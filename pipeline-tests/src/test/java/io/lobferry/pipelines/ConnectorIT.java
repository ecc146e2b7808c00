package io.lobferry.pipelines;

import static io.lobferry.pipelines.SharedSandbox.SANDBOX;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import com.azure.core.util.BinaryData;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.lobferry.cli.cdap.Json;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** From a saved connection to a filled-in stage, by the calls that Studio makes. */
public class ConnectorIT {
  @Test
  public void aDb2TableIsFoundSampledAndMadeIntoASource() throws Exception {
    SANDBOX
        .source()
        .execute(
            "CREATE SCHEMA BROWSED",
            "CREATE TABLE BROWSED.\"PAY/2019.Q1\" (ID INT PRIMARY KEY, SCAN BLOB)",
            "INSERT INTO BROWSED.\"PAY/2019.Q1\" VALUES (7, SECURE_RAND(3000000)), (8, NULL)");
    String table = pathOf("source", pathOf("source", "/", "BROWSED"), "PAY/2019.Q1");

    List<JsonObject> sample = sample("source", table);
    assertEquals(List.of("7", "8"), texts(sample, "ID"));
    assertTrue("a LOB is shortened", sample.toString().length() < 100_000);

    JsonObject source = related("source", table, "batchsource");
    assertEquals("${conn(source)}", Json.text(source, "properties", "connection"));
    assertEquals("\"BROWSED\".\"PAY/2019.Q1\"", Json.text(source, "properties", "tableName"));
    assertEquals(List.of("ID", "SCAN"), texts(Json.objects(source, "schema", "fields"), "name"));
  }

  @Test
  public void aTargetTableIsFoundSampledAndMadeIntoASink() throws Exception {
    SANDBOX
        .target()
        .execute(
            "CREATE SCHEMA BROWSED",
            "CREATE TABLE BROWSED.FILES (ID INT, STORED TIMESTAMP)",
            "INSERT INTO BROWSED.FILES VALUES (7, '2020-01-01 10:00:00')");
    String table = pathOf("target", pathOf("target", "/", "BROWSED"), "FILES");

    assertEquals(List.of("7"), texts(sample("target", table), "ID"));

    JsonObject sink = related("target", table, "batchsink");
    assertEquals("LobMetadata", Json.text(sink, "name"));
    assertEquals("\"BROWSED\".\"FILES\"", Json.text(sink, "properties", "tableName"));
  }

  @Test
  public void aFolderIsFoundSampledAndMadeIntoASink() {
    SANDBOX.container().getBlobClient("browsed/a b/one").upload(BinaryData.fromString("12345"));
    String folder = pathOf("lake", pathOf("lake", "/", "browsed"), "a b");

    List<JsonObject> sample = sample("lake", folder);
    assertEquals(List.of("one"), texts(sample, "name"));
    assertEquals(List.of("5"), texts(sample, "length"));

    JsonObject sink = related("lake", folder, "batchsink");
    assertEquals("AzureLob", Json.text(sink, "name"));
    assertEquals("browsed/a b/", Json.text(sink, "properties", "folder"));
  }

  private static String pathOf(String connection, String parent, String name) {
    List<JsonObject> entities = Json.objects(call(connection, "browse", parent), "entities");
    return Json.text(entities.get(texts(entities, "name").indexOf(name)), "path");
  }

  /** Each record comes as a string of JSON. */
  private static List<JsonObject> sample(String connection, String path) {
    return call(connection, "sample", path)
        .getAsJsonObject()
        .getAsJsonArray("sample")
        .asList()
        .stream()
        .map(record -> JsonParser.parseString(record.getAsString()).getAsJsonObject())
        .toList();
  }

  private static JsonObject related(String connection, String path, String type) {
    List<JsonObject> plugins =
        Json.objects(call(connection, "specification", path), "relatedPlugins");
    return plugins.get(texts(plugins, "type").indexOf(type));
  }

  private static JsonElement call(String connection, String method, String path) {
    String url = SANDBOX.cdap().studioPath() + "/connections/" + connection + "/" + method;
    return SANDBOX
        .cdap()
        .rest()
        .post(url, Map.of("path", path, "limit", 1000, "properties", Map.of()));
  }

  private static List<String> texts(List<JsonObject> objects, String field) {
    return objects.stream().map(object -> Json.text(object, field)).toList();
  }
}
