package io.lobferry.azure.store;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.netty.NettyAsyncHttpClientBuilder;
import com.azure.core.util.Context;
import io.lobferry.azure.StorageException;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionProvider;

/**
 * The SDK's HTTP client, with threads and sockets that exist only while there is work. Its shared
 * ones would outlive each run's class loader, and Spark never tells a transform that it is done.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the threads and sockets to end.
final class Network implements HttpClient, AutoCloseable {
  private static final long IDLE_SECONDS = 5;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  private final Duration silenceLimit;
  private @Nullable Resources resources;
  private boolean closed;
  private int users;
  private long lastUseNanos;

  /** A request fails when no byte has moved for {@code silenceLimit}. */
  Network(Duration silenceLimit) {
    this.silenceLimit = silenceLimit;
  }

  /** Runs work that sends requests and reads their replies. */
  <T> T use(Supplier<T> work) {
    enter();
    try {
      return work.get();
    } finally {
      leave();
    }
  }

  @Override
  public Mono<HttpResponse> send(HttpRequest request) {
    return send(request, Context.NONE);
  }

  @Override
  public Mono<HttpResponse> send(HttpRequest request, Context context) {
    return client().send(request, context);
  }

  @Override
  public synchronized void close() {
    closed = true;
    release();
  }

  private synchronized void release() {
    if (resources != null) {
      resources.threads.shutdownGracefully(0, 1, TimeUnit.SECONDS);
      resources = null;
    }
  }

  private synchronized HttpClient client() {
    return Objects.requireNonNull(resources, "The store has been closed.").client;
  }

  private synchronized void enter() {
    if (closed) {
      throw StorageException.stopped();
    }
    if (resources == null) {
      resources = new Resources(silenceLimit);
      resources.threads.scheduleWithFixedDelay(this::closeIfIdle, 1, 1, TimeUnit.SECONDS);
    }
    users++;
  }

  private synchronized void leave() {
    users--;
    lastUseNanos = System.nanoTime();
  }

  private synchronized void closeIfIdle() {
    if (users == 0 && System.nanoTime() - lastUseNanos > TimeUnit.SECONDS.toNanos(IDLE_SECONDS)) {
      release();
    }
  }

  private static final class Resources {
    final EventLoopGroup threads =
        new NioEventLoopGroup(
            Math.min(4, Runtime.getRuntime().availableProcessors()),
            new DefaultThreadFactory("lobferry-network", true));

    /** Callers bound the requests in flight, so none waits here, on a timer of Reactor's. */
    final ConnectionProvider connections =
        ConnectionProvider.builder("lobferry")
            .maxConnections(4096)
            .pendingAcquireTimeout(Duration.ZERO)
            .maxIdleTime(Duration.ofSeconds(30))
            .build();

    final HttpClient client;

    Resources(Duration silenceLimit) {
      client =
          new NettyAsyncHttpClientBuilder()
              .eventLoopGroup(threads)
              .connectionProvider(connections)
              .connectTimeout(CONNECT_TIMEOUT)
              .writeTimeout(silenceLimit)
              .responseTimeout(silenceLimit)
              .readTimeout(silenceLimit)
              .build();
    }
  }
}
