package io.varve.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.varve.catalog.Erasures;
import io.varve.catalog.Pins;
import io.varve.table.TableVersion;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a view's rows were computed from. It is stored as JSON in a table property, so the names of
 * its components are part of the stored format.
 *
 * @param plan a fingerprint of the plan, without which its state means nothing
 * @param volatileCall why its rows change even if its sources do not; null if they do not
 */
record Progress(Map<String, Read> sources, String plan, @Nullable String volatileCall) {
  /**
   * One source, as it was read.
   *
   * @param schema a fingerprint of its columns
   * @param erasures how many were behind it
   */
  record Read(String id, long version, String schema, long erasures) {
    static Read of(TableVersion table) {
      return new Read(
          table.id(), table.version(), fingerprint(table.columns().toString()), Erasures.of(table));
    }
  }

  static Progress of(CompiledView view, Pins pins) {
    Map<String, Read> sources = new TreeMap<>();
    view.sources().forEach(name -> sources.put(name, Read.of(pins.get(name))));
    return new Progress(sources, view.fingerprint(), view.plan().volatileCall().orElse(null));
  }

  long erasures() {
    return sources.values().stream().mapToLong(Read::erasures).sum();
  }

  /** Whether keys have been erased behind a source since. */
  boolean isBehindErasure(Pins pins) {
    return sources.entrySet().stream()
        .anyMatch(each -> Erasures.of(pins.get(each.getKey())) != each.getValue().erasures());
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
