package io.varve.sql.parse;

import io.varve.sql.lex.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Forms that Spark's grammar lacks, but that Varve 0.1 accepted and so may have stored in a view or
 * a history. Each is put into Spark's words. This runs only for a statement that does not parse as
 * it stands, and the list is closed: new syntax belongs in the builders.
 */
final class LegacySyntax {
  private static final String JOIN_WORDS = "NATURAL INNER CROSS LEFT RIGHT FULL OUTER SEMI ANTI";
  private static final String PREDICATES = "IS IN BETWEEN LIKE ILIKE RLIKE REGEXP";
  private static final String COMPARISONS = "= == <> != < <= > >= <=>";
  private static final String BEFORE_CONDITION =
      ", AND OR SELECT DISTINCT FROM WHERE ON HAVING QUALIFY BY CASE WHEN THEN ELSE END AS GROUP ORDER LIMIT UNION INTERSECT EXCEPT";

  private final List<Token> tokens;

  private LegacySyntax(List<Token> tokens) {
    this.tokens = new ArrayList<>(tokens);
  }

  /** The tokens as they are, if they have none of the forms. */
  static List<Token> translate(List<Token> tokens) {
    LegacySyntax text = new LegacySyntax(tokens);
    // From the end, so that each step changes only tokens that have had their turn.
    for (int i = tokens.size() - 1; i >= 0; i--) {
      text.function(i);
      text.clause(i);
      text.alias(i);
    }
    text.conditions(0);
    return text.tokens;
  }

  private void function(int at) {
    if (is(at, "IGNORE RESPECT") && is(at + 1, "NULLS")) {
      // first(x IGNORE NULLS) FILTER (…) is first(x) FILTER (…) IGNORE NULLS.
      int end = is(at + 2, ")") ? at + 3 : at + 2;
      Collections.rotate(tokens.subList(at, is(end, "FILTER") ? after(end + 1) : end), -2);
    } else if (is(at, "TRIM LTRIM RTRIM EXTRACT") && is(at + 1, "(")) {
      int from = find(at + 2, "FROM");
      if (is(from, "FROM") && !is(at, "TRIM")) {
        tokens.set(from, tokens.get(from).implied(","));
      } else if (!is(from, "FROM") && is(at + 2, "BOTH LEADING TRAILING")) {
        insert(at + 3, "FROM");
      }
    } else if (is(at, "EXISTS") && is(at + 1, "(")) {
      enclose(at, after(at + 1));
    } else if (is(at, "WHEN") && is(find(at, ", THEN"), ",")) {
      // CASE x WHEN 1, 2 THEN has a list, which the builder tells from a struct by its implied
      // bracket.
      enclose(at + 1, find(at, "THEN"));
    }
    if (is(at + 1, "(")
        && tokens.get(at).isName()
        && (is(at + 2, "SELECT") || is(at, "HAVING QUALIFY"))) {
      // A subquery as the only argument, or a condition that looks like a list of columns.
      enclose(at + 1, after(at + 1));
    }
  }

  private void clause(int at) {
    boolean startsQuery = at == 0 || is(at - 1, "( ) UNION INTERSECT EXCEPT MINUS ALL DISTINCT");
    if (is(at, "LIMIT") && is(at + 2, ",") && isNumber(at + 1) && isNumber(at + 3)) {
      Collections.swap(tokens, at + 1, at + 3);
      tokens.set(at + 2, tokens.get(at + 2).implied("OFFSET"));
    } else if (is(at, "OFFSET")
        && isNumber(at + 1)
        && is(at + 2, "LIMIT")
        && at + 3 < tokens.size()) {
      Collections.rotate(tokens.subList(at, at + 4), 2);
    } else if (is(at, "BY ,") && is(at + 1, "(") && is(at + 2, ")")) {
      insert(at + 1, "STRUCT");
    } else if (startsQuery && is(at, "TABLE") && isName(at + 1) && !is(at + 1, "FROM AS")) {
      insert(at + 1, "SELECT * FROM");
      tokens.remove(at);
    } else if (startsQuery
        && is(at, "VALUES")
        && is(find(at, "WHERE GROUP SELECT"), "WHERE GROUP")
        && !is(at + 1, ", FROM")) {
      insert(at, "SELECT * FROM");
    } else if (is(at, "LATERAL") && is(at + 1, "VIEW") && is(find(at, "JOIN SELECT"), "JOIN")) {
      lateralView(at);
    }
  }

  /**
   * Before a JOIN, {@code LATERAL VIEW OUTER f(x) t AS a} is {@code CROSS JOIN f_outer(x) t (a)}.
   */
  private void lateralView(int at) {
    int function = is(at + 2, "OUTER") ? at + 3 : at + 2;
    int first = after(function + 1) + 1;
    if (first >= tokens.size()) {
      return;
    } else if (is(first, "AS")) {
      tokens.remove(first);
    }
    int end = find(first, "JOIN " + JOIN_WORDS);
    if (end > first) {
      enclose(first, end);
    }
    Token name = tokens.get(function);
    if (function > at + 2) {
      tokens.set(
          function, name.standingFor(name.value().replaceFirst("(?i)_outer$", "") + "_outer"));
    }
    tokens.subList(at, function).clear();
    insert(at, "CROSS JOIN");
  }

  /** A table's alias may be a word of a join. */
  private void alias(int at) {
    int next = at;
    while (is(next, JOIN_WORDS)) {
      next++;
    }
    if (is(at - 1, "AS")
        ? is(at, "AS LATERAL " + JOIN_WORDS)
        : next > at && !is(next, "JOIN (") && !is(at - 1, "VIEW")) {
      tokens.set(at, tokens.get(at).standingFor(tokens.get(at).value()));
    }
  }

  /**
   * Encloses each test that is an operand of another, as in {@code a IS NULL = b} and {@code a =
   * NOT b}, up to the bracket that closes this level. Returns the position after that bracket.
   */
  private int conditions(int from) {
    int start = from;
    boolean tested = false;
    boolean inBetween = false;
    int at = from;
    while (at < tokens.size() && !is(at, ") ]")) {
      int word = is(at, "NOT") && !is(at + 1, "IS") ? at + 1 : at;
      if (is(at, "NOT") && at == start) {
        start = ++at;
      } else if (is(at, "NOT") && is(at - 1, COMPARISONS)) {
        enclose(at, is(at + 1, "(") ? after(at + 1) : Math.max(at + 1, find(at, BEFORE_CONDITION)));
      } else if (is(at, "( [")) {
        at = conditions(at + 1);
      } else if (tested && (is(word, PREDICATES) || is(at, COMPARISONS))) {
        enclose(start, at);
        at += 2;
        tested = false;
      } else if (is(word, PREDICATES)) {
        tested = true;
        inBetween = is(word, "BETWEEN");
        at = is(word + 1, "NOT") ? word + 2 : word + 1;
        at += is(at, "DISTINCT") && is(at + 1, "FROM") ? 2 : 0;
      } else if (is(at, BEFORE_CONDITION) && !inBetween) {
        tested = false;
        start = ++at;
      } else {
        inBetween &= !is(at++, "AND");
      }
    }
    return at + 1;
  }

  /** Whether the token at a position is one of some words, which spaces separate. */
  private boolean is(int at, String words) {
    if (at < 0 || at >= tokens.size()) {
      return false;
    }
    Token token = tokens.get(at);
    return token.is(token.text())
        && (" " + words + " ").contains(" " + token.text().toUpperCase(Locale.ROOT) + " ");
  }

  private boolean isName(int at) {
    return at < tokens.size() && tokens.get(at).isName();
  }

  private boolean isNumber(int at) {
    return at < tokens.size() && tokens.get(at).kind() == Token.Kind.NUMBER;
  }

  /** Where one of the words next stands at this level of brackets, or else where the level ends. */
  private int find(int from, String words) {
    int at = Math.min(from, tokens.size());
    while (at < tokens.size() && !is(at, words) && !is(at, ") ]")) {
      at = is(at, "( [") ? after(at) : at + 1;
    }
    return at;
  }

  /** The position after the bracket that closes the one at a position. */
  private int after(int opening) {
    return Math.min(find(opening + 1, ")") + 1, tokens.size());
  }

  private void enclose(int from, int to) {
    insert(to, ")");
    insert(from, "(");
  }

  private void insert(int at, String words) {
    Token place = tokens.get(Math.min(at, tokens.size() - 1));
    tokens.addAll(at, Stream.of(words.split(" ", -1)).map(place::implied).toList());
  }
}
