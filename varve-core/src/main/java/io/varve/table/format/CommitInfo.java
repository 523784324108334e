package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The time and the kind of change that one log entry records.
 *
 * @param time its in-commit timestamp, else its {@code commitInfo}'s
 * @param replacesRows whether it says that it writes a table, or a part of one, anew
 */
public record CommitInfo(Optional<Instant> time, boolean changesRows, boolean replacesRows) {
  public static CommitInfo of(List<JsonNode> actions) {
    Optional<Instant> time =
        Stream.of("inCommitTimestamp", "timestamp")
            .flatMap(key -> actions.stream().map(action -> action.path("commitInfo").path(key)))
            .filter(JsonNode::isNumber)
            .findFirst()
            .map(millis -> Instant.ofEpochMilli(millis.asLong()));
    return new CommitInfo(
        time,
        actions.stream()
            .anyMatch(action -> changesData(action, "add") || changesData(action, "remove")),
        actions.stream().map(action -> action.path("commitInfo")).anyMatch(CommitInfo::replaces));
  }

  private static boolean replaces(JsonNode info) {
    return info.path("operation").asText().matches(".*(REPLACE|OVERWRITE|RESTORE).*")
        || info.path("operationParameters").path("mode").asText().equalsIgnoreCase("Overwrite");
  }

  public static boolean changesData(JsonNode action, String kind) {
    return action.hasNonNull(kind) && action.get(kind).path("dataChange").asBoolean(true);
  }

  /** An entry's {@code commitInfo}, or a missing node. */
  public static JsonNode in(List<JsonNode> actions) {
    return actions.stream()
        .map(action -> action.path("commitInfo"))
        .filter(JsonNode::isObject)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
