package io.varve.history;

import static java.util.Objects.requireNonNullElse;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.text.DebeziumEvents;
import io.varve.history.definition.Definition;
import io.varve.history.definition.LoadSettings;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The clauses that {@code envelope = 'debezium'} stands for. */
final class DebeziumClauses {
  private static final String DELETED = DebeziumEvents.OPERATION + " = 'd'";
  private static final Precedence BY_POSITION =
      new Precedence(DebeziumEvents.POSITION, false, null);

  private DebeziumClauses() {}

  /** Refuses a definition that says something else about the time or the order of events. */
  static Definition completed(Definition given) {
    LoadSettings loading = given.loading();
    String deleteWhen = requireNonNullElse(loading.deleteWhen(), DELETED);
    if (!requireNonNullElse(loading.asOfColumn(), DebeziumEvents.TIME).equals(DebeziumEvents.TIME)
        || !requireNonNullElse(loading.precedence(), BY_POSITION).equals(BY_POSITION)) {
      throw VarveException.usage(
          "Debezium's events have their own time and order", "leave out AS OF and PRECEDENCE");
    }
    Map<String, Type> types = new TreeMap<>(given.types());
    types.put(DebeziumEvents.TIME, Type.TIMESTAMP);
    types.put(DebeziumEvents.POSITION, Type.STRING);
    List<String> ignored =
        Stream.concat(loading.ignored().stream(), Stream.of(DebeziumEvents.OPERATION))
            .distinct()
            .toList();
    return new Definition(
        HistoryClauses.Kind.EVENTS,
        given.table(),
        given.paths(),
        given.controls(),
        given.key(),
        given.per(),
        given.compare(),
        types,
        new LoadSettings(
            DebeziumEvents.TIME,
            loading.version(),
            BY_POSITION,
            deleteWhen.contains(DELETED) ? deleteWhen : DELETED + " OR (" + deleteWhen + ")",
            loading.renames(),
            ignored,
            loading.options(),
            loading.syntax()),
        given.adopt(),
        given.database(),
        given.ofCommits());
  }
}
