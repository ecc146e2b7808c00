package io.lobferry.azure.upload;

import io.lobferry.azure.Digests;
import io.lobferry.azure.store.BlobStore;
import io.lobferry.azure.store.BlobVersion;
import io.lobferry.azure.store.Labels;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that fits in one request. */
final class WholeContent implements Content {
  private final BlobStore store;
  private final ByteBuffer bytes;
  private final StoredBlob blob;

  WholeContent(BlobStore store, String name, String contentType, ByteBuffer bytes) {
    MessageDigest sha256 = Digests.named("SHA-256");
    sha256.update(bytes.duplicate());
    this.store = store;
    this.bytes = bytes;
    this.blob = new StoredBlob(name, bytes.remaining(), Digests.hexOf(sha256), contentType);
  }

  @Override
  public StoredBlob describe() {
    return blob;
  }

  @Override
  public boolean write(Supplier<Map<String, String>> metadata, @Nullable BlobVersion replacing) {
    return store.put(blob.name(), bytes, new Labels(blob.contentType(), metadata.get()), replacing);
  }
}
