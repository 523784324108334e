package io.varve.sql.lex;

import static java.util.stream.Collectors.joining;

import io.varve.VarveException;
import io.varve.sql.lex.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits Spark SQL into tokens. Comments and hints are dropped. */
public final class Lexer {
  private static final String NAME_PART = "[\\p{L}\\p{N}\\p{M}_]";
  private static final Pattern SPACE = Pattern.compile("[\\s\\h\\uFEFF]++|--[^\\r\\n]*+");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:e[-+]?\\d++)?(?:bd|[lsydf])?(?!"
              + NAME_PART
              + ")");
  private static final Pattern WORD = Pattern.compile(NAME_PART + "++");
  private static final Pattern SYMBOL =
      Pattern.compile("<=>|>>>|<>|![=<>]|<=|>=|==|\\|[|>]|::|->|=>|<<|>>|.", Pattern.DOTALL);
  private static final Pattern LONE_BACKSLASH = Pattern.compile("'\\\\'\\s*[,)]");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([01][0-7]{2})|(.))|''|\"\"",
          Pattern.DOTALL);

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private int line = 1;
  private int lineStart;

  private Lexer(String sql) {
    this.sql = sql;
  }

  /**
   * The tokens of a script.
   *
   * @throws VarveException if a quote or a comment is never closed
   */
  public static List<Token> tokens(String sql) {
    Lexer lexer = new Lexer(sql);
    while (lexer.at < sql.length()) {
      lexer.next();
    }
    return List.copyOf(lexer.tokens);
  }

  /** A name as one token, whatever it holds. */
  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** A name, quoted only if it must be. */
  public static String name(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : quoted(name);
  }

  /** A table's name, which may have a schema. */
  public static String tableName(String name) {
    return Stream.of(name.split("\\.", -1)).map(Lexer::name).collect(joining("."));
  }

  /** Text as a literal. */
  public static String string(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  /** What is left of some SQL without its spacing and comments. */
  public static List<String> words(String sql) {
    return tokens(sql).stream().map(Token::text).toList();
  }

  private void next() {
    char first = sql.charAt(at);
    boolean quoteFollows = sql.startsWith("'", at + 1) || sql.startsWith("\"", at + 1);
    if (sql.startsWith("/*", at)) {
      moveTo(commentEnd());
    } else if (end(SPACE) > at) {
      moveTo(end(SPACE));
    } else if (first == '\'' && isLoneBackslash()) {
      add(Kind.STRING, at + 3, "\\");
    } else if (first == '\'' || first == '"') {
      int end = quoteEnd(at, true, true);
      add(Kind.STRING, end, unescaped(sql.substring(at + 1, end - 1), first));
    } else if (first == '`') {
      int end = quoteEnd(at, false, true);
      add(Kind.QUOTED_NAME, end, sql.substring(at + 1, end - 1).replace("``", "`"));
    } else if (quoteFollows && "rRxX".indexOf(first) >= 0) {
      int end = quoteEnd(at + 1, false, false);
      add(
          "rR".indexOf(first) >= 0 ? Kind.STRING : Kind.BINARY,
          end,
          sql.substring(at + 2, end - 1));
    } else if (end(NUMBER) > at) {
      add(Kind.NUMBER, end(NUMBER));
    } else if (end(WORD) > at) {
      add(Kind.WORD, end(WORD));
    } else {
      add(Kind.SYMBOL, end(SYMBOL));
    }
  }

  /** Among OPTIONS, {@code escape = '\'} means what it looks like, which no query's text does. */
  private boolean isLoneBackslash() {
    int size = tokens.size();
    return size > 2
        && tokens.get(size - 1).is("=")
        && tokens.get(size - 2).is("ESCAPE")
        && end(LONE_BACKSLASH) > at
        && tokens.stream().anyMatch(token -> token.is("OPTIONS"));
  }

  private int end(Pattern pattern) {
    Matcher matcher = pattern.matcher(sql).region(at, sql.length());
    return matcher.lookingAt() ? matcher.end() : at;
  }

  /** Spark's comments nest. */
  private int commentEnd() {
    int depth = 0;
    for (int i = at; i < sql.length(); i++) {
      if (sql.startsWith("/*", i) || sql.startsWith("*/", i)) {
        depth += sql.charAt(i++) == '/' ? 1 : -1;
        if (depth == 0) {
          return i + 1;
        }
      }
    }
    throw unclosed("comment", "*/");
  }

  private int quoteEnd(int open, boolean backslashes, boolean doubling) {
    String quote = sql.substring(open, open + 1);
    for (int i = open + 1; i < sql.length(); i++) {
      if ((backslashes && sql.charAt(i) == '\\')
          || (doubling && sql.startsWith(quote + quote, i))) {
        i++;
      } else if (sql.startsWith(quote, i)) {
        return i + 1;
      }
    }
    throw unclosed("quote", quote);
  }

  private VarveException unclosed(String what, String closer) {
    return token(Kind.SYMBOL, at + 1, "")
        .error("this " + what + " is never closed", "end it with " + closer);
  }

  private static String unescaped(String body, char quote) {
    return ESCAPE
        .matcher(body)
        .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape, quote)));
  }

  private static String meaning(java.util.regex.MatchResult escape, char quote) {
    for (int group = 1; group <= 3; group++) {
      if (escape.group(group) != null) {
        return Character.toString(Integer.parseInt(escape.group(group), group == 3 ? 8 : 16));
      }
    }
    String letter = escape.group(4);
    if (letter == null) {
      return escape.group().charAt(0) == quote ? String.valueOf(quote) : escape.group();
    }
    return switch (letter) {
      case "0" -> "\0";
      case "b" -> "\b";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "Z" -> "\032";
      // These keep their backslash, for LIKE.
      case "%", "_" -> escape.group();
      default -> letter;
    };
  }

  private void add(Kind kind, int end) {
    add(kind, end, sql.substring(at, end));
  }

  private void add(Kind kind, int end, String value) {
    tokens.add(token(kind, end, value));
    moveTo(end);
  }

  private Token token(Kind kind, int end, String value) {
    return new Token(kind, sql.substring(at, end), value, line, at - lineStart + 1, at);
  }

  private void moveTo(int end) {
    for (; at < end; at++) {
      if (sql.charAt(at) == '\n') {
        line++;
        lineStart = at + 1;
      }
    }
  }
}
