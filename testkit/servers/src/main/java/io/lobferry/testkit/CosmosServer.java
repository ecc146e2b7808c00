package io.lobferry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Vercel's in-memory Cosmos DB stand-in on loopback, which accepts any key. Use the SDK in gateway
 * mode, with endpoint discovery off and {@code COSMOS.DISABLE_IMDS_ACCESS=true}.
 */
public final class CosmosServer implements AutoCloseable {
  public static final String TRUST_STORE_PASSWORD = "lobferry";

  private final Path keyStore;
  private final NodeServer server;

  private CosmosServer(Path keyStore) throws IOException {
    this.keyStore = keyStore;
    this.server =
        new NodeServer(
            "cosmos",
            List.of("server.js"),
            Map.of("KEY_STORE", keyStore.toString(), "KEY_STORE_PASSWORD", TRUST_STORE_PASSWORD));
  }

  /** Keeps a new certificate for 127.0.0.1 in the folder. */
  public static CosmosServer start(Path dir) throws IOException {
    Path keyStore = Files.createDirectories(dir).resolve("cosmos.p12").toAbsolutePath();
    Files.deleteIfExists(keyStore);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=127.0.0.1"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-keystore", keyStore.toString()));
    command.addAll(List.of("-storepass", TRUST_STORE_PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("keytool failed: " + output);
    }
    return new CosmosServer(keyStore);
  }

  public String endpoint() {
    return "https://127.0.0.1:" + server.port() + "/";
  }

  /** A PKCS #12 file with the server's certificate, for clients to trust. */
  public Path trustStore() {
    return keyStore;
  }

  @Override
  public void close() {
    server.close();
  }
}
