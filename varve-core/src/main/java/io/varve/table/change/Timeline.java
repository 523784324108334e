package io.varve.table.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.table.TableVersion;
import io.varve.table.format.CommitInfo;
import io.varve.table.log.Log;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A table's commits, as far back as its log has them. */
public final class Timeline {
  /** One commit. Its operation and its writer are empty if it does not state them. */
  public record Commit(long version, Instant time, String operation, String writer) {}

  private Timeline() {}

  /** From a version back, the newest first. Each is read when it is asked for. */
  public static Stream<Commit> before(TableVersion latest) {
    Log log = latest.table().log();
    return LongStream.iterate(latest.version(), version -> version >= 0, version -> version - 1)
        .mapToObj(version -> log.actions(version).map(actions -> commit(log, version, actions)))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  private static Commit commit(Log log, long version, List<JsonNode> actions) {
    try {
      JsonNode info = CommitInfo.in(actions);
      return new Commit(
          version,
          log.time(version, actions),
          info.path("operation").asText(),
          info.path("engineInfo").asText());
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + log.entry(version) + ": " + e, e);
    }
  }

  /** The newest version that was committed at or before a time. */
  public static long versionAt(TableVersion latest, Instant time) {
    String name = latest.table().name();
    if (time.isAfter(Instant.now())) {
      throw VarveException.usage(
          Time.of(time) + " has yet to come, so the version of " + name + " then is not known",
          "give an earlier time, or leave TIMESTAMP AS OF out");
    }
    return before(latest)
        .filter(commit -> !commit.time().isAfter(time))
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    "the log of " + name + " has no version from as early as " + Time.of(time),
                    "DESCRIBE HISTORY " + name + " lists the times"))
        .version();
  }
}
