package io.lobferry.cli.cdap;

import static io.lobferry.cli.cdap.Rest.encode;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.lobferry.cli.Failure;
import io.lobferry.cli.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One run of a pipeline. */
public final class Run {
  private static final String COMPLETED = "COMPLETED";
  private static final String KILLED = "KILLED";
  private static final Set<String> ENDED = Set.of(COMPLETED, KILLED, "FAILED", "REJECTED");
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

  /** How long CDAP may stay silent, or its log lag behind, before we give up. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Deployment deployment;
  private final Rest rest;
  private final String id;
  private final String path;

  Run(Deployment deployment, String id) {
    this.deployment = deployment;
    this.rest = deployment.cdap().rest();
    this.id = id;
    this.path = deployment.path() + "/workflows/" + Deployment.WORKFLOW + "/runs/" + id;
  }

  public String id() {
    return id;
  }

  /** Waits for the end, reporting each change of status or counts, and returns the last status. */
  public String await(Consumer<String> progress) {
    Instant start = Instant.now();
    Instant due = start;
    String reported = "";
    while (true) {
      String status = status();
      if (!reported.startsWith(status) || Instant.now().isAfter(due)) {
        due = Instant.now().plus(PROGRESS_INTERVAL);
        String line = status + counts();
        if (!line.equals(reported)) {
          long seconds = Duration.between(start, Instant.now()).toSeconds();
          progress.accept(seconds + " s  " + line);
          reported = line;
        }
      }
      if (ENDED.contains(status)) {
        return status;
      }
      Pause.briefly();
    }
  }

  /** Throws, with the cause, unless the run has ended COMPLETED. */
  public void requireCompleted() {
    String status = status();
    if (status.equals(KILLED)) {
      throw new Failure("The run was stopped.");
    }
    if (!status.equals(COMPLETED)) {
      throw new Failure("The run " + status + ". " + cause());
    }
  }

  /** Stops the run, and returns the status that it ended with. */
  public String stop() {
    if (!ENDED.contains(status())) {
      rest.post(path + "/stop");
    }
    return await(line -> {});
  }

  /** Why the run failed. */
  public String cause() {
    Instant deadline = Instant.now().plus(PATIENCE);
    Optional<String> cause = FailureCause.in(log());
    while (cause.isEmpty() && Instant.now().isBefore(deadline)) {
      Pause.briefly();
      cause = FailureCause.in(log());
    }
    return cause.orElse("The log of run " + id + " gives no cause.");
  }

  /** The run's log so far. Each entry has a "log" with logLevel, message and stackTrace. */
  public List<JsonObject> log() {
    return Json.objects(rest.get(path + "/logs?format=json"));
  }

  /** The records that have left each stage, for the stages that have emitted any. */
  public Map<String, Long> recordsOut() {
    String query =
        "/metrics/query?aggregate=true&tag=namespace:%s&tag=app:%s&tag=workflow:%s&tag=run:%s"
            .formatted(
                encode(deployment.cdap().namespace()),
                deployment.pipeline().name(),
                Deployment.WORKFLOW,
                id);
    Map<String, Long> counts = new LinkedHashMap<>();
    for (String stage : deployment.pipeline().stageNames()) {
      String metric = "&metric=" + encode("user." + stage + ".records.out");
      for (JsonObject series : Json.objects(rest.post(query + metric, Map.of()), "series")) {
        counts.put(stage, Json.objects(series, "data").get(0).get("value").getAsLong());
      }
    }
    return counts;
  }

  private String counts() {
    try {
      return recordsOut().entrySet().stream()
          .map(stage -> "  " + stage.getKey() + ": " + stage.getValue())
          .collect(joining());
    } catch (Failure e) {
      // The metrics service can be down while a run goes well.
      return "";
    }
  }

  /** CDAP records a run a moment after starting it, and a long run must outlive a network fault. */
  private String status() {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        return Json.text(rest.get(path), "status");
      } catch (Failure e) {
        if (Instant.now().isAfter(deadline)) {
          throw new Failure("Lost sight of run " + id + ". " + e.getMessage(), e);
        }
        Pause.briefly();
      }
    }
  }
}
