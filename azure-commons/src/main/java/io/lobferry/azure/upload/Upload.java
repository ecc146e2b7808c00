package io.lobferry.azure.upload;

import io.lobferry.azure.StorageException;

/** One LOB on its way to a blob. The uploader calls it from its own threads. */
public interface Upload {
  /** The blob's name within the folder, before any file extension. */
  String name();

  /** The table, column and key columns, in ASCII. A blob from another source is never replaced. */
  String source();

  ContentType contentType();

  /** Called before the blob is created or replaced, which it may prevent by throwing. */
  void hashed(String sha256);

  /** Called once the blob is complete. */
  void stored(StoredBlob blob);

  /** The failure to report, saying which LOB this is. */
  RuntimeException failure(StorageException cause);
}
