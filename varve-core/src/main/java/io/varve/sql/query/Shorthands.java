package io.varve.sql.query;

import io.varve.sql.Lexer;
import io.varve.sql.Token;
import io.varve.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Spark's own forms, each spelled out in standard SQL or turned into a {@link Mark}. */
final class Shorthands {
  private final Cursor in;
  private final Transcript out;

  /** Where the VALUES stands that has just been put in parentheses. */
  private int wrapped = -1;

  Shorthands(Cursor in, Transcript out) {
    this.in = in;
    this.out = out;
  }

  /** Takes LATERAL, TABLE or VALUES, where an operand is expected and it is the keyword. */
  boolean relation() {
    if (in.sees("LATERAL") && (in.peek(1).is("(") || in.peek(2).is("("))) {
      in.expect("LATERAL");
      // A table function may always read the tables before it.
      if (in.sees("(")) {
        out.add("LATERAL");
      }
      return true;
    } else if (in.sees("TABLE")
        && in.peek(1).isName()
        && out.lastText().matches("|\\(|(UNION|INTERSECT|EXCEPT).*")) {
      in.expect("TABLE");
      out.add("SELECT * FROM");
      return true;
    } else if (wrapped == in.position()) {
      out.add(in.next().text());
      return true;
    } else if (in.sees("VALUES") && startsRow(in.peek(1))) {
      String before = out.lastText();
      boolean inFrom = before.equals(",") || before.matches("(?i)(.* )?(FROM|JOIN)");
      in.insert(rowsEnd(), ")");
      in.insert(0, inFrom ? "(" : "SELECT * FROM (");
      wrapped = in.position() + (inFrom ? 1 : 4);
      return true;
    }
    return false;
  }

  private static boolean startsRow(Token token) {
    return token.kind() == Kind.SYMBOL
        ? token.is("(") || token.is("-")
        : !token.is("AS") && !token.is("IS") && !Cursor.isAny(token, Keywords.CLAUSES);
  }

  private int rowsEnd() {
    for (int ahead = 1; ; ahead++) {
      Token token = in.peek(ahead);
      Token before = in.peek(ahead - 1);
      boolean afterValue =
          before.is(")") || before.is("NULL") || (before.kind() != Kind.SYMBOL && !before.isName());
      if (token.is("(")) {
        ahead = in.closing(ahead);
      } else if (token.is(")")
          || token.text().isEmpty()
          || token.is("AS")
          || Cursor.isAny(token, Keywords.CLAUSES)
          || (token.isName() && afterValue)) {
        return ahead;
      }
    }
  }

  /** {@code LATERAL VIEW [OUTER] f(x) t [AS] a, b} is {@code CROSS JOIN f[_outer](x) t (a, b)}. */
  void lateralView() {
    in.expect("LATERAL VIEW");
    boolean outer = in.accept("OUTER");
    String function = in.name().value().replaceFirst("(?i)_outer$", outer ? "" : "$0");
    int first = in.closing(0) + 2;
    if (in.peek(first).is("AS")) {
      in.remove(first);
    }
    Token column = in.peek(first);
    if (column.isName()
        && !Cursor.isAny(column, Keywords.CLAUSES)
        && !Cursor.isAny(column, Keywords.JOIN)
        && !Cursor.isAny(column, Set.of("LATERAL", "JOIN"))) {
      int end = first + 1;
      while (in.peek(end).is(",")) {
        end += 2;
      }
      in.insert(end, ")");
      in.insert(first, "(");
    }
    in.insert(0, "CROSS JOIN " + Lexer.quoted(function + (outer ? "_outer" : "")));
  }

  /** The ALL of GROUP BY ALL or ORDER BY ALL, if it comes next. */
  Optional<Mark> all() {
    return out.lastText().endsWith(" BY") && in.accept("ALL")
        ? Optional.of(Mark.Flag.ALL)
        : Optional.empty();
  }

  /** A name. {@code trim(LEADING x FROM y)} is {@code ltrim(x, y)}, and so on. */
  Token name() {
    Token name = in.name();
    if (TableFunctions.GENERATORS.contains(name.value().toLowerCase(Locale.ROOT)) && in.sees("(")) {
      // Calcite takes f(g(x)) in FROM for a table with extra columns.
      in.insert(in.closing(0), ")");
      in.insert(1, "(");
    }
    if (!name.is("TRIM") || !in.sees("(")) {
      return name;
    }
    String function =
        in.peek(1).is("LEADING") ? "ltrim" : in.peek(1).is("TRAILING") ? "rtrim" : "trim";
    if (Cursor.isAny(in.peek(1), Set.of("BOTH", "LEADING", "TRAILING"))) {
      in.remove(1);
    }
    if (in.peek(1).is("FROM")) {
      in.remove(1);
    }
    return name.standingFor(function).get(0);
  }

  /** What follows a star. */
  Mark except() {
    boolean columns = in.sees("EXCEPT (") && !Cursor.isAny(in.peek(2), Keywords.QUERY);
    return columns && in.accept("EXCEPT") ? names() : Mark.Flag.NONE;
  }

  private Mark.NameList names() {
    List<List<Token>> names = new ArrayList<>();
    in.expect("(");
    do {
      List<Token> path = new ArrayList<>();
      do {
        path.add(in.name());
      } while (in.accept("."));
      names.add(path);
    } while (in.accept(","));
    in.expect(")");
    return new Mark.NameList(names);
  }

  /** Takes what may follow an operand and needs a mark. */
  boolean suffix() {
    if (in.accept("VERSION AS OF") || in.accept("FOR VERSION AS OF")) {
      Token version = in.next();
      if (!version.value().matches("\\d{1,18}") || !out.lastText().startsWith("`")) {
        throw version.error("VERSION AS OF takes a table and a number", "write t VERSION AS OF 3");
      }
      out.setMark(out.last(), new Mark.Version(Long.parseLong(version.value())));
    } else if (in.sees("WITH ROLLUP") || in.sees("WITH CUBE")) {
      in.expect("WITH");
      out.add(",");
      out.add("?", in.next().is("CUBE") ? Mark.Flag.WITH_CUBE : Mark.Flag.WITH_ROLLUP);
    } else if (in.sees("AS (") && in.peek(2).isName() && in.peek(3).is(",")) {
      out.add(in.next().text());
      out.addName(in.peek(1));
      out.setMark(out.last(), names());
    } else {
      return false;
    }
    return true;
  }
}
