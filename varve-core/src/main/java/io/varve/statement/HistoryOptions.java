package io.varve.statement;

import static java.util.stream.Collectors.joining;

import io.varve.Location;
import io.varve.Option;
import io.varve.Time;
import io.varve.Type;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.OptionSyntax;
import io.varve.history.DefinitionChange;
import io.varve.history.Request;
import io.varve.history.definition.RunOptions;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.HistoryClauses;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads a history's OPTIONS. */
final class HistoryOptions {
  private final Map<String, Type> types = new LinkedHashMap<>();
  private final Map<String, String> renames = new LinkedHashMap<>();
  private final List<String> ignored = new ArrayList<>();
  private final Map<Option, String> options = new EnumMap<>(Option.class);
  private final List<Location> forgotten = new ArrayList<>();
  private final Set<Time> skipped = new TreeSet<>();
  private final Set<Time> accepted = new TreeSet<>();
  private boolean replace;

  HistoryOptions(List<Map.Entry<Token, String>> given) {
    given.forEach(option -> set(option.getKey(), option.getValue()));
  }

  private void set(Token name, String value) {
    String key = name.value().toLowerCase(Locale.ROOT);
    Stream<String> items = Stream.of(value.split(",", -1)).map(String::strip);
    switch (key) {
      case "type" ->
          pair(name, value, "COLUMN=TYPE", (column, type) -> types.put(column, Type.parse(type)));
      case "rename" -> pair(name, value, "OLD=NEW", renames::put);
      case "ignore" -> items.forEach(ignored::add);

      case "forget" -> forgotten.add(Location.of(value));
      case "skip" -> items.map(Time::parse).forEach(skipped::add);
      case "accept" -> items.map(Time::parse).forEach(accepted::add);
      case "replace" -> {
        if (!value.matches("(?i)true|false")) {
          throw name.error("replace cannot be '" + value + "'", "write replace = true");
        }
        replace = Boolean.parseBoolean(value);
      }
      default ->
          put(
              Stream.of(Option.values())
                  .filter(option -> option.key().equals(key))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          name.error(
                              "a history has no option " + key,
                              "use type, rename, ignore, skip, accept, replace, forget, "
                                  + Stream.of(Option.values())
                                      .map(Option::key)
                                      .collect(joining(", ")))),
              value);
    }
  }

  private void put(Option option, String value) {
    options.merge(option, value, (earlier, given) -> GivenOptions.combined(option, earlier, given));
  }

  private static void pair(Token name, String value, String form, BiConsumer<String, String> take) {
    String[] parts = value.split("=", 2);
    if (parts.length < 2) {
      throw name.error(
          name.text() + " cannot be '" + value + "'",
          "write " + name.text() + " = '" + form + "', once for each column");
    }
    take.accept(parts[0].strip(), parts[1].strip());
  }

  /**
   * A run with these options.
   *
   * @param whole whether the clauses and options are the whole definition
   */
  Request request(HistoryClauses clauses, List<String> paths, boolean whole) {
    return new Request(
        new DefinitionChange(
            clauses,
            types,
            renames,
            ignored,
            options,
            forgotten,
            OptionSyntax.SQL,
            whole,
            List.of()),
        new RunOptions(
            paths.stream().map(Location::of).toList(),
            false,
            null,
            skipped,
            accepted,
            Set.of(),
            replace,
            null),
        Set.of());
  }
}
