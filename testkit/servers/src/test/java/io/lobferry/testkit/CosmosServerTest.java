package io.lobferry.testkit;

import static org.junit.Assert.assertTrue;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The stand-in starts, and a client that checks certificates can reach it. */
public class CosmosServerTest {
  @Rule public final TemporaryFolder files = new TemporaryFolder();

  @Test
  public void theAccountNamesItsOwnEndpoint() throws Exception {
    try (CosmosServer cosmos = CosmosServer.start(files.getRoot().toPath())) {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(
          KeyStore.getInstance(
              cosmos.trustStore().toFile(), CosmosServer.TRUST_STORE_PASSWORD.toCharArray()));
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      HttpRequest request = HttpRequest.newBuilder(URI.create(cosmos.endpoint())).build();
      String account =
          HttpClient.newBuilder()
              .sslContext(tls)
              .build()
              .send(request, HttpResponse.BodyHandlers.ofString())
              .body();
      assertTrue(account, account.contains(cosmos.endpoint()));
    }
  }
}
