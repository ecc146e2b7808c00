package io.lobferry.lob.task;

import io.lobferry.azure.store.BlobStore;
import io.lobferry.azure.store.Container;
import io.lobferry.azure.store.Tier;
import io.lobferry.azure.upload.UploadSettings;
import io.lobferry.azure.upload.Uploader;
import java.io.Serializable;
import java.time.Duration;

/** All that a task needs to upload records. */
public final class UploadPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Container container;
  private final Tier tier;
  private final Duration patience;
  private final UploadSettings settings;
  private final LobChoice lobs;

  public UploadPlan(
      Container container, Tier tier, Duration patience, UploadSettings settings, LobChoice lobs) {
    this.container = container;
    this.tier = tier;
    this.patience = patience;
    this.settings = settings;
    this.lobs = lobs;
  }

  /** {@code heartbeat} runs each second that the task waits. */
  public RecordUploads start(Runnable heartbeat) {
    return uploadsTo(container.open(tier, patience), heartbeat);
  }

  /** Names, checks and hashes as a run does, and sends nothing. */
  public RecordUploads rehearse() {
    return uploadsTo(new DiscardingStore(), () -> {});
  }

  private RecordUploads uploadsTo(BlobStore store, Runnable heartbeat) {
    return new RecordUploads(lobs, container.location(), new Uploader(store, settings, heartbeat));
  }
}
