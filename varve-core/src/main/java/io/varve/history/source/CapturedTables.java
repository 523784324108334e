package io.varve.history.source;

import static java.util.function.Predicate.not;

import io.varve.Option;
import io.varve.files.OpenedFile;
import io.varve.files.text.DebeziumEvents;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The tables that a history's Debezium events are of. Two tables often have the same columns and
 * the same keys, and each one's events would then overwrite the other's.
 */
final class CapturedTables {
  private final RunContext context;
  private final Map<String, DebeziumEvents> byPath = new LinkedHashMap<>();

  CapturedTables(RunContext context, List<OpenedFile> files) {
    this.context = context;
    for (OpenedFile file : files) {
      file.file().changeEvents().ifPresent(events -> byPath.put(file.delivery().path(), events));
    }
  }

  /** Those of earlier runs, and then those of the files. */
  List<String> names() {
    return Stream.concat(
            context.ledger().tables().stream(),
            byPath.values().stream().flatMap(events -> events.tables().stream()))
        .distinct()
        .toList();
  }

  List<DebeziumEvents.Truncation> truncations() {
    return byPath.values().stream().flatMap(events -> events.truncations().stream()).toList();
  }

  Problems check() {
    return context.definition().loading().given().takesSeveralTables()
        ? checkNoneIsTruncated()
        : checkOnlyOne();
  }

  private Problems checkOnlyOne() {
    List<String> known =
        context.ledger().tables().isEmpty()
            ? names().stream().limit(1).toList()
            : context.ledger().tables();
    return Problems.ofEach(
        names().stream().filter(not(known::contains)).toList(),
        other ->
            Problems.data(
                "%s has events of the table %s, and would get those of %s from %s"
                    .formatted(
                        context.name(),
                        Words.some(known),
                        other,
                        pathsWith(events -> events.tables().contains(other))),
                "keep each table's topic in a folder of its own; or give %s if they are the names, partitions or shards of one table"
                    .formatted(context.optionSyntax().of(Option.SOURCE_TABLES, "several"))));
  }

  /** The history does not record which table each key is from. */
  private Problems checkNoneIsTruncated() {
    return truncations().isEmpty()
        ? Problems.NONE
        : Problems.data(
            "%s takes events of several tables, so it cannot tell which keys the truncate in %s deletes"
                .formatted(context.name(), pathsWith(events -> !events.truncations().isEmpty())),
            "replace it by a deletion of each key; or give %s if it deletes them all"
                .formatted(context.optionSyntax().of(Option.SOURCE_TABLES, "one")));
  }

  private String pathsWith(Predicate<DebeziumEvents> wanted) {
    return Words.some(
        byPath.entrySet().stream()
            .filter(file -> wanted.test(file.getValue()))
            .map(Map.Entry::getKey)
            .toList());
  }
}
