package io.lobferry.database.types;

import static io.lobferry.database.types.ColumnType.BYTES;
import static io.lobferry.database.types.ColumnType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Large objects, for one cursor. Each is drained in one pass while the cursor is on its row, since
 * Db2's handles die when it moves.
 */
public final class LobTypes {
  private final ReadOptions options;
  private final LobBuffer buffer;
  private final char[] characters = new char[16 * 1024];

  /** The heartbeat runs now and then during a long value, to show that the task is alive. */
  public LobTypes(ReadOptions options, Runnable heartbeat) {
    this.options = options;
    this.buffer = new LobBuffer(options, heartbeat);
  }

  public ColumnType binary() {
    return new ColumnType(BYTES).readAs(BYTES, this::bytes).large();
  }

  public ColumnType text() {
    return new ColumnType(options.textLobs == ReadOptions.TextLobs.BYTES ? BYTES : STRING)
        .readAs(STRING, this::string)
        .readAs(BYTES, this::utf8)
        .large();
  }

  private @Nullable Object bytes(ResultSet row, int column) throws SQLException, IOException {
    try (InputStream value = row.getBinaryStream(column);
        LobBuffer target = buffer) {
      if (value == null) {
        return null;
      }
      target.readFrom(value);
      return target.value();
    }
  }

  private @Nullable Object utf8(ResultSet row, int column) throws SQLException, IOException {
    try (Reader value = row.getCharacterStream(column);
        LobBuffer target = buffer) {
      if (value == null) {
        return null;
      }
      // An encoder of our own reports a bad character; a charset would put '?' in its place.
      try (Writer encoder = new OutputStreamWriter(target.stream(), UTF_8.newEncoder())) {
        for (int count; (count = value.read(characters)) >= 0; ) {
          encoder.write(characters, 0, count);
        }
      }
      return target.value();
    } catch (CharacterCodingException e) {
      throw new UnreadableValueException(
          "The text holds half of a surrogate pair, which UTF-8 cannot express."
              + " Correct the value, or select it as a BLOB.");
    }
  }

  private @Nullable Object string(ResultSet row, int column) throws SQLException, IOException {
    try (Reader value = row.getCharacterStream(column)) {
      if (value == null) {
        return null;
      }
      StringBuilder text = new StringBuilder();
      for (int count; (count = value.read(characters)) >= 0; ) {
        if (count > options.lobMemoryLimit - text.length()) {
          throw new UnreadableValueException(
              "The text is too large for a string: it has over "
                  + options.lobMemoryLimit
                  + " characters. Read it as UTF-8 bytes, which may be of any size: set textLobs to"
                  + " bytes, and the field's type too if there is an output schema.");
        }
        text.append(characters, 0, count);
      }
      return text.toString();
    }
  }
}
