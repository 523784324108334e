package io.varve.statement;

import io.varve.Column;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a column's default where the word DEFAULT stands for a whole value of an INSERT.
 *
 * @param targets the columns that the query's go to
 */
record DefaultKeyword(Defaults defaults, List<Column> targets) {
  /** The tokens of one value, {@code [from, to)}, and its position in its row. */
  private record Value(int from, int to, int position) {}

  static boolean is(List<Token> value) {
    return value.size() == 1 && value.get(0).is("DEFAULT");
  }

  /** Looks in the query's own VALUES or select list, and not in its subqueries. */
  List<Token> replacedIn(List<Token> query) {
    if (query.stream().noneMatch(token -> token.is("DEFAULT"))) {
      return query;
    }
    int start = find(query, 0, query.size(), "VALUES", "SELECT");
    if (start == query.size()) {
      return query;
    }
    boolean rows = query.get(start).is("VALUES");
    List<Value> values =
        new ArrayList<>(rows ? ofRows(query, start + 1) : ofSelect(query, start + 1));
    values.removeIf(
        value -> value.position < 0 || value.position >= targets.size() || value.from == value.to);
    Set<Integer> defaulted =
        values.stream()
            .filter(value -> is(query.subList(value.from, value.to)))
            .map(Value::position)
            .collect(Collectors.toSet());
    List<Token> replaced = new ArrayList<>();
    int done = 0;
    for (Value value : values) {
      if (defaulted.contains(value.position)) {
        replaced.addAll(query.subList(done, value.from));
        replaced.addAll(stored(query.subList(value.from, value.to), targets.get(value.position)));
        done = value.to;
      }
    }
    replaced.addAll(query.subList(done, query.size()));
    return replaced;
  }

  /** The other rows' values are cast too, lest a type common to all change the default. */
  private List<Token> stored(List<Token> value, Column column) {
    Token first = value.get(0);
    return is(value)
        ? first.standingFor(defaults.sql(column))
        : Stream.of(
                first.standingFor("CAST("), value, first.standingFor("AS " + column.type() + ")"))
            .flatMap(List::stream)
            .toList();
  }

  private static List<Value> ofRows(List<Token> query, int start) {
    List<Value> values = new ArrayList<>();
    int end = find(query, start, query.size(), "AS", "UNION", "ORDER", "LIMIT");
    for (Value row : split(query, start, end)) {
      boolean enclosed =
          row.to - row.from > 2
              && query.get(row.from).is("(")
              && find(query, row.from + 1, row.to, ")") == row.to - 1;
      values.addAll(
          enclosed ? split(query, row.from + 1, row.to - 1) : split(query, row.from, row.to));
    }
    return values;
  }

  /** Behind a star, positions count from the end. */
  private List<Value> ofSelect(List<Token> query, int start) {
    List<Value> listed =
        split(
            query,
            start,
            find(query, start, query.size(), "FROM", "WHERE", "UNION", "ORDER", "LIMIT"));
    List<Value> values = new ArrayList<>();
    int shift = 0;
    for (Value value : listed) {
      if (query.get(value.to - 1).is("*")) {
        shift = targets.size() - listed.size();
      } else {
        values.add(new Value(value.from, value.to, value.position + shift));
      }
    }
    return values;
  }

  private static List<Value> split(List<Token> query, int from, int to) {
    List<Value> values = new ArrayList<>();
    int start = from;
    while (start < to) {
      int end = find(query, start, to, ",");
      values.add(new Value(start, end, values.size()));
      start = end + 1;
    }
    return values;
  }

  /** Where one of the words first stands outside all brackets, or else {@code to}. */
  private static int find(List<Token> query, int from, int to, String... words) {
    int depth = 0;
    for (int i = from; i < to; i++) {
      Token token = query.get(i);
      if (depth == 0 && Stream.of(words).anyMatch(token::is)) {
        return i;
      } else if (token.is("(") || token.is("[")) {
        depth++;
      } else if (token.is(")") || token.is("]")) {
        depth--;
      }
    }
    return to;
  }
}
