package io.lobferry.azure.upload;

import io.lobferry.azure.Digests;
import io.lobferry.azure.store.BlobStore;
import io.lobferry.azure.store.BlobVersion;
import io.lobferry.azure.store.Labels;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that goes as parallel blocks, hashed while they travel. */
final class BlockContent implements Content {
  /** Above the 4 MiB at which Azure's high-throughput path starts. */
  static final int BLOCK_BYTES = 8 << 20;

  private final BlobStore store;
  private final String name;
  private final String contentType;
  private final Lob lob;
  private final ThreadPoolExecutor senders;
  private @Nullable StoredBlob blob;

  BlockContent(
      BlobStore store, String name, String contentType, Lob lob, ThreadPoolExecutor senders) {
    this.store = store;
    this.name = name;
    this.contentType = contentType;
    this.lob = lob;
    this.senders = senders;
  }

  @Override
  public StoredBlob describe() {
    return blob == null ? read(block -> {}) : blob;
  }

  @Override
  public boolean write(Supplier<Map<String, String>> metadata, @Nullable BlobVersion replacing) {
    // With the same IDs, two attempts at one name could commit a mixture of their blocks.
    UUID attempt = UUID.randomUUID();
    List<String> ids = new ArrayList<>();
    Deque<CompletableFuture<Void>> inFlight = new ArrayDeque<>();
    read(
        block -> {
          if (inFlight.size() >= senders.getMaximumPoolSize()) {
            inFlight.remove().join();
          }
          String id = idOf(attempt, ids.size());
          ids.add(id);
          inFlight.add(CompletableFuture.runAsync(() -> store.stage(name, id, block), senders));
        });
    inFlight.forEach(CompletableFuture::join);
    return store.commit(name, ids, new Labels(contentType, metadata.get()), replacing);
  }

  private StoredBlob read(Consumer<ByteBuffer> reader) {
    MessageDigest sha256 = Digests.named("SHA-256");
    long length = 0;
    for (Iterator<ByteBuffer> blocks = lob.blocks(BLOCK_BYTES); blocks.hasNext(); ) {
      ByteBuffer block = blocks.next();
      length += block.remaining();
      reader.accept(block.duplicate());
      sha256.update(block);
    }
    blob = new StoredBlob(name, length, Digests.hexOf(sha256), contentType);
    return blob;
  }

  private static String idOf(UUID attempt, int index) {
    String id = String.format(Locale.ROOT, "%s-%05d", attempt, index);
    return Base64.getEncoder().encodeToString(id.getBytes(StandardCharsets.US_ASCII));
  }
}
