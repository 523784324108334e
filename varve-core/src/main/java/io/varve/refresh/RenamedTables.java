package io.varve.refresh;

import static java.util.stream.Collectors.joining;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.parse.SparkSql;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.HistoryShape;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.TableReference;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lake's tables as they will be after a rename, and the text that queries need then. */
final class RenamedTables extends ForwardingTables {
  private final Tables before;
  private final Map<String, String> names;
  private final Map<String, String> formerNames = new HashMap<>();

  /** Takes each new name by the old one. */
  RenamedTables(Tables before, Map<String, String> names) {
    super(before);
    this.before = before;
    this.names = names;
    names.forEach((from, to) -> formerNames.put(to, from));
  }

  private Optional<String> former(String name) {
    String canonical = name.toLowerCase(Locale.ROOT);
    return names.containsKey(canonical)
        ? Optional.empty()
        : Optional.of(formerNames.getOrDefault(canonical, canonical));
  }

  private Plan.Source former(Plan.Source table) {
    return new Plan.Source(former(table.name()).orElseThrow(), table.version(), table.columns());
  }

  @Override
  public Optional<Plan.Source> find(String name, OptionalLong version) {
    return former(name)
        .flatMap(old -> before.find(old, version))
        .map(found -> new Plan.Source(name.toLowerCase(Locale.ROOT), version, found.columns()));
  }

  @Override
  public Optional<View> view(String name) {
    return former(name)
        .flatMap(before::view)
        .map(View::definition)
        .map(view -> new View(view.withQuery(rewrite(view.query())), this));
  }

  @Override
  public OptionalInt charWidth(Plan.Source table, int column) {
    return before.charWidth(former(table), column);
  }

  @Override
  public List<String> unreadableColumns(Plan.Source table) {
    return before.unreadableColumns(former(table));
  }

  @Override
  public long versionAt(String name, Expr time) {
    return before.versionAt(former(name).orElseThrow(), time);
  }

  @Override
  public Optional<HistoryShape> history(String name) {
    return former(name).flatMap(before::history);
  }

  /**
   * A query with the new names. Where its columns are qualified with an old one, that stays as an
   * alias.
   */
  String rewrite(String query) {
    List<Token> tokens = Lexer.tokens(query);
    NavigableMap<Integer, Map.Entry<TableReference.Table, String>> places = new TreeMap<>();
    Plan unused =
        QueryCompiler.compile(
            tokens,
            new ForwardingTables(before) {
              @Override
              public void named(TableReference.Table place, String name) {
                Optional.ofNullable(names.get(name.toLowerCase(Locale.ROOT)))
                    .ifPresent(to -> places.put(place.at().offset(), Map.entry(place, to)));
              }
            });
    StringBuilder text = new StringBuilder(query);
    for (Map.Entry<TableReference.Table, String> each : places.descendingMap().values()) {
      TableReference.Table place = each.getKey();
      Token last = place.qualifier().orElseThrow();
      boolean qualifies =
          IntStream.range(1, tokens.size())
              .anyMatch(
                  i ->
                      tokens.get(i).is(".")
                          && tokens.get(i - 1).value().equalsIgnoreCase(last.value()));
      place.aliasAt().stream()
          .filter(at -> qualifies)
          .forEach(at -> text.insert(at, " AS " + Lexer.name(last.value())));
      text.replace(
          place.at().offset(),
          last.end(),
          Stream.of(each.getValue().split("\\.", -1))
              .map(RenamedTables::spelled)
              .collect(joining(".")));
    }
    return text.toString();
  }

  /** In backticks if it could be taken for a keyword. */
  private static String spelled(String name) {
    return SparkSql.isKeyword(name) ? Lexer.quoted(name) : Lexer.name(name);
  }
}
