package io.lobferry.lob.task;

import io.lobferry.database.config.Setting;
import io.lobferry.database.write.Destination;
import java.io.Serializable;

/** The table that the sink records its blobs in, as the user described it. */
public final class MetadataTable implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Destination destination;
  private final Setting mapping;

  public MetadataTable(Destination destination, Setting mapping) {
    this.destination =
        destination.blaming(
            mapping.name(),
            "Map a field with field=column, leave it out with field=, or name another table.");
    this.mapping = mapping;
  }

  /** Checks the login and the name, while the input's schema is unknown. */
  public void check() {
    destination.check();
  }

  public MetadataRows rowsOf(LobFields lobs) {
    return new MetadataRows(destination, mapping, lobs);
  }
}
