package io.varve.sql.parse;

import static java.util.Objects.requireNonNull;

import io.varve.Time;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Adopt;
import io.varve.sql.syntax.HistoryClauses.Compare;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.sql.syntax.HistoryClauses.Kind;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.storage.Database;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses what follows the word HISTORY. */
final class HistoryParser {
  private static final String[] CLAUSES = {
    "KEY (",
    "AS OF",
    "VERSION",
    "PER (",
    "PRECEDENCE",
    "DELETE WHEN",
    "COMPARE",
    "ADOPT",
    "OPTIONS ("
  };

  private final StatementCursor in;

  HistoryParser(StatementCursor in) {
    this.in = in;
  }

  Statement create(IfExists ifExists) {
    String name = in.tableName();
    in.expect("FROM");
    Kind kind =
        Stream.of(Kind.values())
            .filter(each -> in.accept(each.name()))
            .findFirst()
            .orElseThrow(() -> in.expected("SNAPSHOTS, EVENTS or COMMITS"));
    List<String> paths = new ArrayList<>();
    String table = in.tableName();
    Database database = table.equalsIgnoreCase("JDBC") && in.seesString() ? database() : null;
    if (table.equalsIgnoreCase("FILES") && in.seesString()) {
      do {
        paths.add(in.string());
      } while (in.accept(","));
    }
    List<String> key = List.of();
    List<String> per = List.of();
    String asOf = null;
    String deleteWhen = null;
    Counter version = null;
    Precedence precedence = null;
    Compare compare = null;
    Adopt adopt = null;
    List<Map.Entry<Token, String>> options = List.of();
    Set<String> given = new HashSet<>();
    while (!in.atEnd()) {
      Token start = in.here();
      if (!given.add(start.text().toUpperCase(Locale.ROOT))) {
        throw start.error("the clause " + start.text() + " is given twice", "leave one out");
      } else if (in.accept("KEY")) {
        key = in.names();
      } else if (in.accept("AS OF")) {
        asOf = in.name().value();
      } else if (in.accept("VERSION")) {
        version = counter();
      } else if (in.accept("PER")) {
        per = in.names();
      } else if (in.accept("PRECEDENCE")) {
        precedence = precedence();
      } else if (in.accept("DELETE WHEN")) {
        deleteWhen = condition();
      } else if (in.accept("COMPARE")) {
        compare = compare();
      } else if (in.accept("ADOPT")) {
        adopt = adopt();
      } else if (in.accept("OPTIONS")) {
        options = in.list(in::option);
      } else {
        throw in.expected("a clause of CREATE HISTORY");
      }
    }
    if (key.isEmpty()) {
      throw in.expected("KEY (columns)");
    }
    HistoryClauses clauses =
        new HistoryClauses(
            kind,
            paths.isEmpty() && database == null ? table : null,
            key,
            asOf,
            version,
            per,
            precedence,
            deleteWhen,
            compare,
            adopt,
            database);
    return new Statement.CreateHistory(name, ifExists, clauses, paths, options);
  }

  /**
   * A table's name is passed on as it is written. One that needs the database's own quotes is given
   * as text.
   */
  private Database database() {
    String url = in.string();
    if (in.accept("QUERY")) {
      return new Database(url, null, in.string());
    }
    in.expect("TABLE");
    StringJoiner name = new StringJoiner(".");
    do {
      name.add(in.seesString() ? in.string() : in.name().value());
    } while (in.accept("."));
    return new Database(url, name.toString(), null);
  }

  /** A direction after the list holds for each column that has none of its own. */
  private Precedence precedence() {
    Supplier<Map.Entry<String, Optional<Boolean>>> step =
        () -> Map.entry(in.name().value(), ascending());
    boolean listed = in.sees("(");
    List<Map.Entry<String, Optional<Boolean>>> steps = listed ? in.list(step) : List.of(step.get());
    boolean all = listed && ascending().orElse(false);
    Precedence precedence = null;
    for (Map.Entry<String, Optional<Boolean>> each : steps) {
      precedence = Precedence.after(precedence, each.getKey(), each.getValue().orElse(all));
    }
    return requireNonNull(precedence);
  }

  private Optional<Boolean> ascending() {
    return in.accept("DESC")
        ? Optional.of(false)
        : in.accept("ASC") ? Optional.of(true) : Optional.empty();
  }

  private Counter counter() {
    String column = in.name().value();
    if (!in.accept("THROUGH")) {
      return new Counter(column, null);
    }
    in.expect("(");
    if (!in.seesQuery()) {
      throw in.expected("a query");
    }
    String query = in.text(in.until("a query"));
    in.expect(")");
    return new Counter(column, query);
  }

  /** A column may have a clause's name. Where the condition needs an operand, it is the column. */
  private String condition() {
    List<Token> words = new ArrayList<>();
    while (words.isEmpty() || (!in.atEnd() && needsOperand(words.get(words.size() - 1)))) {
      if (Stream.of(CLAUSES).anyMatch(in::sees)) {
        words.add(in.name());
      }
      if (words.isEmpty() || !(in.atEnd() || Stream.of(CLAUSES).anyMatch(in::sees))) {
        words.addAll(in.until("a condition", CLAUSES));
      }
    }
    return in.text(words);
  }

  private static boolean needsOperand(Token last) {
    return (last.kind() == Token.Kind.SYMBOL && !last.is(")") && !last.is("]"))
        || Stream.of(
                "AND", "OR", "NOT", "WHEN", "THEN", "ELSE", "CASE", "LIKE", "ILIKE", "RLIKE",
                "REGEXP", "DIV", "FROM")
            .anyMatch(last::is);
  }

  private Compare compare() {
    if (!in.accept("*")) {
      return new Compare(false, in.names());
    }
    return in.accept("EXCEPT") ? new Compare(true, in.names()) : Compare.ALL;
  }

  private Adopt adopt() {
    Token start = in.here();
    String table = in.tableName();
    Map<String, String> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    in.list(in::option).forEach(each -> columns.put(each.getKey().value(), each.getValue()));
    String from = columns.remove("validfrom");
    String to = columns.remove("validto");
    String id = columns.remove("surrogate_key");
    if (from == null || to == null || !columns.isEmpty()) {
      throw start.error(
          "ADOPT takes validfrom, validto and perhaps surrogate_key",
          "write ADOPT " + table + " (validfrom = COLUMN, validto = COLUMN)");
    }
    return new Adopt(table, from, to, id);
  }

  Statement refresh() {
    String name = in.tableName();
    Optional<String> through =
        in.accept("THROUGH") ? Optional.ofNullable(constant()) : Optional.empty();
    return new Statement.RefreshHistory(name, through, in.accept("FULL"));
  }

  Statement reopen() {
    String name = in.tableName();
    in.expect("FROM");
    return new Statement.ReopenHistory(name, time());
  }

  Statement alter() {
    String name = in.tableName();
    if (in.accept("RETRACT")) {
      Time time = time();
      return new Statement.Retract(
          name, time, in.accept("FOR") ? in.list(this::constant) : List.of());
    } else if (in.accept("ERASE WHERE")) {
      return erase(name);
    } else if (in.accept("SET OPTIONS")) {
      return new Statement.SetHistoryOptions(name, in.list(in::option));
    }
    if (in.accept("RENAME TO")) {
      return new Statement.Rename(Statement.Rename.Kind.HISTORY, name, in.tableName());
    } else if (in.accept("DROP COLUMN")) {
      return new Statement.AlterHistoryColumn(name, in.name().value(), Optional.empty());
    } else if (in.accept("RENAME COLUMN")) {
      String column = in.name().value();
      in.expect("TO");
      return new Statement.AlterHistoryColumn(name, column, Optional.of(in.name().value()));
    }
    throw in.expected("RETRACT, ERASE WHERE, SET OPTIONS, RENAME or DROP COLUMN");
  }

  /**
   * A column may be named FORCE or PURGE. Where the condition needs an operand, it is the column.
   */
  private Statement erase(String name) {
    List<Token> words = new ArrayList<>(in.until("a condition"));
    Set<String> given = new HashSet<>();
    for (int last = words.size() - 1; last > 0 && !needsOperand(words.get(last - 1)); last--) {
      Token word = words.get(last);
      if (!(word.is("FORCE") || word.is("PURGE"))
          || !given.add(word.text().toUpperCase(Locale.ROOT))) {
        break;
      }
      words.remove(last);
    }
    return new Statement.Erase(
        name, in.text(words), given.contains("FORCE"), given.contains("PURGE"));
  }

  private Time time() {
    acceptTimeType();
    return Time.parse(in.string());
  }

  /** As text, since it takes the type of the column that it is for. */
  private @Nullable String constant() {
    if (in.accept("NULL")) {
      return null;
    }
    acceptTimeType();
    return (in.accept("-") ? "-" : "") + in.value();
  }

  private void acceptTimeType() {
    if (!in.accept("DATE")) {
      in.accept("TIMESTAMP");
    }
  }
}
