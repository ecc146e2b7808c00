package io.lobferry.azure.store;

/** A blob, or a subfolder, in a folder's listing. */
public final class Entry {
  /** Without the folder. A subfolder's name ends in a slash. */
  public final String name;

  /** Zero for a subfolder. */
  public final long length;

  Entry(String name, long length) {
    this.name = name;
    this.length = length;
  }

  public boolean isFolder() {
    return name.endsWith("/");
  }
}
