package io.lobferry.azure.store;

/** A blob as it was at one moment. */
public final class BlobVersion {
  private final String etag;
  private final long length;
  private final Labels labels;

  BlobVersion(String etag, long length, Labels labels) {
    this.etag = etag;
    this.length = length;
    this.labels = labels;
  }

  String etag() {
    return etag;
  }

  public long length() {
    return length;
  }

  public Labels labels() {
    return labels;
  }
}
