package io.varve.sql.parse;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads through one statement's tokens. */
final class StatementCursor {
  private final String script;
  private final List<Token> tokens;
  private final UnaryOperator<String> naming;
  private int at;

  /** The naming gives the lake's name for a table's name as it was written. */
  StatementCursor(String script, List<Token> tokens, UnaryOperator<String> naming) {
    this.naming = naming;
    this.script = script;
    this.tokens = tokens;
  }

  /** Some of these tokens as they were written, with the comments between them. */
  String text(List<Token> some) {
    Token last = some.get(some.size() - 1);
    return script.substring(some.get(0).offset(), last.offset() + last.text().length());
  }

  /** Takes {@code MATERIALIZED [LAKE]} and the noun. */
  boolean acceptMaterialized(String noun) {
    return accept("MATERIALIZED " + noun) || accept("MATERIALIZED LAKE " + noun);
  }

  int remaining() {
    return tokens.size() - at;
  }

  boolean atEnd() {
    return at == tokens.size();
  }

  /** The next token; at the end, the last. */
  Token here() {
    return tokens.get(Math.min(at, tokens.size() - 1));
  }

  /** Whether these words, separated by spaces, come next. */
  boolean sees(String words) {
    String[] each = words.split(" ", -1);
    return at + each.length <= tokens.size()
        && IntStream.range(0, each.length).allMatch(i -> tokens.get(at + i).is(each[i]));
  }

  boolean accept(String words) {
    boolean seen = sees(words);
    at += seen ? words.split(" ", -1).length : 0;
    return seen;
  }

  void expect(String words) {
    if (!accept(words)) {
      throw expected(words);
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("the end of the statement");
    }
  }

  boolean seesQuery() {
    int first = at;
    while (first < tokens.size() && tokens.get(first).is("(")) {
      first++;
    }
    return sees("FROM")
        || (first < tokens.size()
            && Stream.of("SELECT", "WITH", "VALUES", "TABLE").anyMatch(tokens.get(first)::is));
  }

  /**
   * Whether a statement that changes rows comes next. INSERT and MERGE may follow a WITH clause.
   */
  boolean seesDml() {
    if (!sees("WITH")) {
      return Stream.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE").anyMatch(this::sees);
    }
    StatementCursor ahead = new StatementCursor(script, tokens.subList(at, tokens.size()), naming);
    ahead.until("a query", "INSERT INTO", "INSERT OVERWRITE", "MERGE INTO", "MERGE WITH", "SELECT");
    return ahead.sees("INSERT") || ahead.sees("MERGE");
  }

  Token name() {
    return take("a name", Token::isName);
  }

  /** A name with its schema, or a property's, as written. */
  String dottedName() {
    StringJoiner name = new StringJoiner(".");
    do {
      name.add(name().value());
    } while (accept("."));
    return name.toString();
  }

  UnaryOperator<String> naming() {
    return naming;
  }

  /** A table's name, without the lake's own before it. */
  String tableName() {
    return naming.apply(dottedName());
  }

  String schemaName() {
    String table = naming.apply(dottedName() + ".t");
    return table.contains(".") ? table.substring(0, table.lastIndexOf('.')) : Statement.ROOT_SCHEMA;
  }

  List<String> names() {
    return list(() -> name().value());
  }

  String string() {
    return take("text in quotes", token -> token.kind() == Token.Kind.STRING).value();
  }

  /** Text in quotes, or a bare word or number. */
  String value() {
    return !atEnd() && here().isName()
        ? dottedName()
        : take("a value", token -> token.kind() != Token.Kind.SYMBOL).value();
  }

  /** {@code name = value}. */
  Map.Entry<Token, String> option() {
    Token name = here();
    value();
    accept("=");
    return Map.entry(name, value());
  }

  boolean seesString() {
    return !atEnd() && here().kind() == Token.Kind.STRING;
  }

  BigDecimal number() {
    return new BigDecimal(
        take("a number", token -> token.text().matches("\\d{1,9}(\\.\\d+)?")).text());
  }

  /** Items in parentheses, separated by commas. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    expect("(");
    do {
      items.add(item.get());
    } while (accept(","));
    expect(")");
    return items;
  }

  /**
   * At least one token, up to one of these words outside all brackets, a bracket closed, or the
   * end.
   */
  List<Token> until(String what, String... stops) {
    return span(what, "([", ")]", stops);
  }

  Type type() {
    List<Token> spelled =
        span(
            "a type",
            "(<",
            ")>",
            ",",
            "NOT",
            "COMMENT",
            "DEFAULT",
            "GENERATED",
            "PRIMARY",
            "AFTER",
            "FIRST");
    try {
      return Type.parse(spelled.stream().map(Token::text).collect(joining(" ")));
    } catch (VarveException e) {
      throw spelled.get(0).error(e.problems().get(0).fact(), e.problems().get(0).next());
    }
  }

  private List<Token> span(String what, String openers, String closers, String... stops) {
    int start = at;
    for (int depth = 0; !atEnd() && !(depth == 0 && Stream.of(stops).anyMatch(this::sees)); at++) {
      if (here().kind() == Token.Kind.SYMBOL) {
        // One token may close several brackets: ARRAY<ARRAY<INT>>.
        for (char symbol : here().text().toCharArray()) {
          depth += openers.indexOf(symbol) >= 0 ? 1 : closers.indexOf(symbol) >= 0 ? -1 : 0;
        }
        if (depth < 0) {
          break;
        }
      }
    }
    if (at == start) {
      throw expected(what);
    }
    return tokens.subList(start, at);
  }

  /** The rest of the statement, which must be a query. */
  List<Token> query() {
    if (!seesQuery()) {
      throw expected("a query");
    }
    return rest();
  }

  List<Token> rest() {
    int start = at;
    at = tokens.size();
    return tokens.subList(start, at);
  }

  private Token take(String what, Predicate<Token> fits) {
    if (atEnd() || !fits.test(here())) {
      throw expected(what);
    }
    return tokens.get(at++);
  }

  VarveException expected(String what) {
    return here()
        .error(
            "expected " + what + (atEnd() ? " after " : ", and found ") + here().text(),
            "docs/sql.md lists the statements and their clauses");
  }

  /** Refuses a construct by name, if one of them comes next. */
  void refuse(String next, String... constructs) {
    for (String construct : constructs) {
      if (sees(construct)) {
        throw here().error(construct + " is not supported", next);
      }
    }
  }
}
