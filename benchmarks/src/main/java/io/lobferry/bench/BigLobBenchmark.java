package io.lobferry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.specialized.BlockBlobClient;
import io.lobferry.cli.Failure;
import io.lobferry.cli.sandbox.Digest;
import io.lobferry.cli.sandbox.Lake;
import io.lobferry.cli.sandbox.Sandbox;
import io.lobferry.cli.sandbox.TemporarySandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One BLOB of 2 GiB - 1, through a CDAP whose heap is 512 MB more than it needs when idle. */
final class BigLobBenchmark {
  private static final int WORKING_HEAP_MB = 512;
  private static final int BLOCK_BYTES = 8 << 20;
  private static final int BARE_UPLOADERS = 4;
  private static final String TABLE = "BIG";

  private final Sandbox sandbox;
  private final ExampleRun example;
  private final int length;
  private final Digest expected;

  private BigLobBenchmark(Sandbox sandbox, int length) throws SQLException, IOException {
    this.sandbox = sandbox;
    this.example = new ExampleRun(sandbox);
    this.length = length;
    this.expected = Digest.of(new RandomStream(length));
    example.createTable(TABLE);
    try (Connection connection = sandbox.source().connect();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO " + TABLE + " VALUES (1, ?)")) {
      insert.setBinaryStream(1, new RandomStream(length), length);
      insert.execute();
    }
  }

  static Map<String, Object> run(Race race, double scale, Consumer<String> progress)
      throws Exception {
    long idleMb;
    try (Sandbox idle = TemporarySandbox.start(List.of(), progress)) {
      idleMb = liveHeapBytes(idle.server().pid()) / 1_000_000;
    }
    long heapMb = idleMb + WORKING_HEAP_MB;
    progress.accept("Idle, CDAP holds " + idleMb + " MB. Starting it with " + heapMb + " MB.");
    List<String> options = List.of("-Xmx" + heapMb * 1_000_000, "-XX:+ExitOnOutOfMemoryError");
    try (Sandbox sandbox = TemporarySandbox.start(options, progress)) {
      progress.accept("Loading the source, and warming up...");
      BigLobBenchmark benchmark = new BigLobBenchmark(sandbox, (int) (Integer.MAX_VALUE * scale));
      benchmark.example.startUp();
      Map<String, Callable<Cost>> contenders = new LinkedHashMap<>();
      contenders.put("startUp", benchmark.example::startUp);
      contenders.put("lobferry", benchmark::ours);
      contenders.put("bareRead", benchmark::bareRead);
      contenders.put("bareUpload", benchmark::bareUpload);
      Map<String, Cost> medians = race.medians(contenders);

      Cost startUp = requireNonNull(medians.get("startUp"));
      Cost ours = requireNonNull(medians.get("lobferry")).less(startUp);
      Cost read = requireNonNull(medians.get("bareRead"));
      Cost upload = requireNonNull(medians.get("bareUpload"));
      Map<String, Object> figures = new LinkedHashMap<>();
      figures.put("benchmark", "biglob");
      figures.put("ratio", Cost.round(Math.max(read.seconds(), upload.seconds()) / ours.seconds()));
      figures.put("bytes", benchmark.length);
      figures.put("idleHeapMb", idleMb);
      figures.put("heapLimitMb", heapMb);
      figures.put("lobferry", ours.rounded());
      figures.put("startUpLeftOut", startUp.rounded());
      figures.put("bareRead", read.rounded());
      figures.put("bareUpload", upload.rounded());
      return figures;
    }
  }

  private Cost ours() throws Exception {
    example.emptyLake();
    Cost cost = example.of(TABLE);
    require(List.of(expected), sandbox.lake().read("").stream().map(Lake.Blob::digest).toList());
    require(
        List.of(expected.length() + "|" + expected.sha256()),
        sandbox.target().rows("SELECT blob_length, blob_sha256 FROM " + ExampleRun.METADATA_TABLE));
    return cost;
  }

  private Cost bareRead() throws Exception {
    Workers.Share read =
        (from, to) -> {
          try (Connection connection = sandbox.source().connect();
              ResultSet row =
                  connection.createStatement().executeQuery("SELECT BODY FROM " + TABLE)) {
            row.next();
            try (InputStream value = row.getBinaryStream(1)) {
              require(expected.length(), value.transferTo(OutputStream.nullOutputStream()));
            }
          }
        };
    return Cost.inWorkers(() -> Workers.divide(1, 1, read));
  }

  /** The same block again and again, from memory and without checksums. */
  private Cost bareUpload() throws Exception {
    example.emptyLake();
    BlockBlobClient blob = sandbox.container().getBlobClient("bare").getBlockBlobClient();
    byte[] block = new RandomStream(BLOCK_BYTES).readAllBytes();
    List<String> ids =
        IntStream.rangeClosed(0, (length - 1) / BLOCK_BYTES)
            .mapToObj(
                i -> Base64.getEncoder().encodeToString(ByteBuffer.allocate(4).putInt(i).array()))
            .toList();
    Workers.Share stage =
        (from, to) -> {
          for (int i = from; i < to; i++) {
            int size = Math.min(BLOCK_BYTES, length - i * BLOCK_BYTES);
            blob.stageBlock(ids.get(i), BinaryData.fromByteBuffer(ByteBuffer.wrap(block, 0, size)));
          }
        };
    Cost cost =
        Cost.inWorkers(
            () -> {
              Workers.divide(ids.size(), BARE_UPLOADERS, stage);
              blob.commitBlockList(ids);
            });
    require(expected.length(), blob.getProperties().getBlobSize());
    return cost;
  }

  private static void require(Object wanted, Object found) {
    if (!wanted.equals(found)) {
      throw new Failure("A contender gave " + found + " in place of " + wanted + ".");
    }
  }

  /** A class histogram collects garbage first, and ends with the total of what is left. */
  private static long liveHeapBytes(long pid) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, String.valueOf(pid), "GC.class_histogram").start();
    String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
    Matcher total = Pattern.compile("(?m)^Total +\\d+ +(\\d+)").matcher(output);
    if (!total.find()) {
      throw new Failure("jcmd did not report CDAP's heap: " + output);
    }
    return Long.parseLong(total.group(1));
  }
}
