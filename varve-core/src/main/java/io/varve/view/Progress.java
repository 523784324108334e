package io.varve.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.varve.catalog.PinnedVersions;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.PlainView;
import io.varve.table.TableVersion;
import io.varve.table.write.Erasures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a view's rows were computed from. It is stored as JSON in a table property, so the names of
 * its components are part of the stored format.
 *
 * @param plan a fingerprint of the plan, without which its state means nothing
 * @param volatileCall why its rows change even if its sources do not; null if they do not
 * @param former the erasures of the histories behind earlier definitions, whose rows the old files
 *     of this view, and masked rows of its readers, may hold
 * @param plainViews a fingerprint of each that it read through
 */
record Progress(
    Map<String, Read> sources,
    String plan,
    @Nullable String volatileCall,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> former,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> plainViews) {
  Progress {
    plainViews = requireNonNullElse(plainViews, Map.of());
    former = requireNonNullElse(former, Map.of());
  }

  /**
   * One source, as it was read.
   *
   * @param schema a fingerprint of its columns
   * @param erasures its {@link Erasures} count
   */
  record Read(String id, long version, String schema, long erasures) {
    static Read of(TableVersion table) {
      return new Read(
          table.id(), table.version(), fingerprint(table.columns().toString()), Erasures.of(table));
    }
  }

  static Progress of(CompiledView view, PinnedVersions pins, Set<String> formerHistories) {
    Map<String, Long> former = new TreeMap<>();
    formerHistories.forEach(
        name -> erasuresOf(name, pins).ifPresent(count -> former.put(name, count)));
    Map<String, Read> sources = new TreeMap<>();
    view.sources().forEach(name -> sources.put(name, Read.of(pins.get(name))));
    return new Progress(
        sources,
        view.fingerprint(),
        view.plan().volatileCall().orElse(null),
        former,
        view.plainViews());
  }

  /** The plain views that have another definition now, or none. */
  List<String> redefined(Tables tables) {
    return plainViews.keySet().stream()
        .filter(
            name ->
                !tables
                    .view(name)
                    .map(found -> fingerprint(found.definition()))
                    .equals(Optional.ofNullable(plainViews.get(name))))
        .toList();
  }

  static String fingerprint(PlainView view) {
    return fingerprint(view.query() + view.selected() + view.columns());
  }

  private static Optional<Long> erasuresOf(String name, PinnedVersions pins) {
    return pins.readable(name).map(Erasures::of);
  }

  /** Whether keys have been erased behind a source since. */
  boolean isBehindErasure(PinnedVersions pins) {
    Map<String, Long> counts = new HashMap<>(former);
    sources.forEach((name, read) -> counts.put(name, read.erasures()));
    return counts.entrySet().stream()
        .anyMatch(
            each ->
                erasuresOf(each.getKey(), pins)
                    .filter(now -> !now.equals(each.getValue()))
                    .isPresent());
  }

  static String fingerprint(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  /** The sources' versions, as a batch's bound. */
  String bound() {
    return sources.entrySet().stream()
        .map(each -> each.getKey() + "@" + each.getValue().version())
        .collect(joining(", "));
  }
}
