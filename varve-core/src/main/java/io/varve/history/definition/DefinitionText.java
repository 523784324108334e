package io.varve.history.definition;

import static java.util.stream.Collectors.joining;

import io.varve.Option;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Adopt;
import io.varve.sql.syntax.HistoryClauses.Compare;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A definition as SQL. */
public final class DefinitionText {
  private DefinitionText() {}

  /** Whether the two differ in nothing but spacing and comments. */
  public static boolean meanTheSame(Definition a, Definition b) {
    return Lexer.words(of("h", a)).equals(Lexer.words(of("h", b)));
  }

  /** The statement that makes this history. */
  public static String of(String name, Definition definition) {
    LoadSettings loading = definition.loading();
    StringJoiner lines = new StringJoiner("\n");
    lines.add("CREATE HISTORY " + Lexer.tableName(name));
    lines.add(
        "FROM "
            + (definition.ofCommits() ? HistoryClauses.Kind.COMMITS : definition.kind())
            + " "
            + definition.source().sql());
    lines.add("KEY " + names(definition.key()));
    if (loading.asOfColumn() != null) {
      lines.add("AS OF " + Lexer.name(loading.asOfColumn()));
    }
    Counter version = loading.version();
    if (version != null) {
      lines.add(
          "VERSION "
              + Lexer.name(version.column())
              + (version.through() == null ? "" : " THROUGH (" + version.through() + ")"));
    }
    if (!definition.per().isEmpty()) {
      lines.add("PER " + names(definition.per()));
    }
    Precedence precedence = loading.precedence();
    if (precedence != null) {
      String steps =
          precedence.steps().stream()
              .map(step -> Lexer.name(step.column()) + (step.ascending() ? " ASC" : ""))
              .collect(joining(", "));
      lines.add("PRECEDENCE " + (precedence.then() == null ? steps : "(" + steps + ")"));
    }
    if (loading.deleteWhen() != null) {
      lines.add("DELETE WHEN " + loading.deleteWhen());
    }
    Compare compare = definition.compare();
    if (!compare.equals(Compare.ALL)) {
      lines.add("COMPARE " + (compare.except() ? "* EXCEPT " : "") + names(compare.columns()));
    }
    Adopt adopt = definition.adopt();
    if (adopt != null) {
      lines.add(
          "ADOPT %s (validfrom = %s, validto = %s%s)"
              .formatted(
                  Lexer.tableName(adopt.table()),
                  Lexer.name(adopt.validFrom()),
                  Lexer.name(adopt.validTo()),
                  adopt.id() == null ? "" : ", surrogate_key = " + Lexer.name(adopt.id())));
    }
    List<String> options = options(definition);
    if (!options.isEmpty()) {
      lines.add("OPTIONS (" + String.join(", ", options) + ")");
    }
    return lines.toString();
  }

  private static List<String> options(Definition definition) {
    List<String> options = new ArrayList<>();
    BiConsumer<String, String> add = (key, value) -> options.add(key + " = " + Lexer.string(value));
    LoadSettings loading = definition.loading();
    new TreeMap<>(loading.renames()).forEach((from, to) -> add.accept("rename", from + "=" + to));
    new TreeMap<>(definition.types())
        .forEach((column, type) -> add.accept("type", column + "=" + type));
    loading.ignored().forEach(column -> add.accept("ignore", column));
    new TreeMap<>(loading.options())
        .forEach(
            (key, value) ->
                (Stream.of(Option.values())
                            .anyMatch(option -> option.isRepeatable() && option.key().equals(key))
                        ? value.lines()
                        : Stream.of(value))
                    .forEach(each -> add.accept(key, each)));
    return options;
  }

  private static String names(List<String> names) {
    return names.stream().map(Lexer::name).collect(joining(", ", "(", ")"));
  }
}
