package io.varve.sql.parse;

import io.varve.shaded.antlr4.CommonToken;
import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of Varve's tokens, with its type in Spark's grammar. Varve's lexer has split the script
 * already, so Spark's lexer is not run, and the two cannot disagree about where a quote ends.
 */
final class ParserToken extends CommonToken {
  private static final long serialVersionUID = 1;
  private static final Map<String, Integer> TYPES = types();

  /** All tokens of the statement. This one's index is its place among them. */
  private final transient List<Token> statement;

  private ParserToken(int type, List<Token> statement) {
    super(type);
    this.statement = statement;
    setTokenIndex(statement.size() - 1);
  }

  static boolean isKeyword(String word) {
    return TYPES.containsKey(word.toUpperCase(Locale.ROOT));
  }

  Token token() {
    return statement.get(getTokenIndex());
  }

  /** The tokens from this one to another, both included. */
  List<Token> through(ParserToken last) {
    return statement.subList(getTokenIndex(), last.getTokenIndex() + 1);
  }

  /** The tokens for the parser, and a last one without text that marks their end. */
  static List<ParserToken> of(List<Token> tokens) {
    List<Token> statement = new ArrayList<>(tokens.size() + 1);
    List<ParserToken> typed = new ArrayList<>(tokens.size() + 1);
    int before = EOF;
    int openTypes = 0;
    for (int i = 0; i < tokens.size(); i++) {
      for (Token token : openTypes > 0 ? closers(tokens.get(i)) : List.of(tokens.get(i))) {
        if (token.is("{") && i > 0 && tokens.get(i - 1).is("$")) {
          throw Errors.unsupported(tokens.get(i - 1), "a variable (${…})", "write its value");
        }
        int type = type(token, before);
        if (type == SqlBaseParser.LT && (openTypes > 0 || startsNestedType(tokens, i))) {
          openTypes++;
        } else if (type == SqlBaseParser.GT && openTypes > 0) {
          openTypes--;
        }
        statement.add(token);
        typed.add(new ParserToken(type, statement));
        before = type;
      }
    }
    statement.add(tokens.get(tokens.size() - 1).symbol("", 0));
    typed.add(new ParserToken(EOF, statement));
    return typed;
  }

  private static boolean startsNestedType(List<Token> tokens, int bracket) {
    return bracket > 1
        && Stream.of("ARRAY", "MAP", "STRUCT").anyMatch(tokens.get(bracket - 1)::is)
        && Stream.of("AS", "::").anyMatch(tokens.get(bracket - 2)::is);
  }

  /** Within a type, {@code >>} closes two brackets and is no shift. */
  private static List<Token> closers(Token token) {
    return token.is(">>") || token.is(">>>")
        ? IntStream.range(0, token.text().length()).mapToObj(i -> token.symbol(">", i)).toList()
        : List.of(token);
  }

  /** The grammar's many kinds of number are told apart later, by {@link Literals}. */
  private static int type(Token token, int before) {
    return switch (token.kind()) {
      case QUOTED_NAME -> SqlBaseParser.BACKQUOTED_IDENTIFIER;
      case STRING, BINARY -> SqlBaseParser.STRING_LITERAL;
      case NUMBER ->
          token.text().chars().allMatch(Character::isDigit)
              ? SqlBaseParser.INTEGER_VALUE
              : SqlBaseParser.DECIMAL_VALUE;
      case SYMBOL -> TYPES.getOrDefault(token.text(), SqlBaseParser.UNRECOGNIZED);
      case WORD -> {
        int type =
            TYPES.getOrDefault(token.text().toUpperCase(Locale.ROOT), SqlBaseParser.IDENTIFIER);
        boolean isName =
            (before == SqlBaseParser.DOT && type != SqlBaseParser.IDENTIFIER_KW)
                || (before == SqlBaseParser.AS && SparkParser.isReserved(type));
        yield isName ? SqlBaseParser.IDENTIFIER : type;
      }
    };
  }

  private static Map<String, Integer> types() {
    Map<String, Integer> types = new HashMap<>();
    for (int type = 1; type <= SqlBaseParser.VOCABULARY.getMaxTokenType(); type++) {
      String quoted = SqlBaseParser.VOCABULARY.getLiteralName(type);
      if (quoted != null) {
        types.put(quoted.substring(1, quoted.length() - 1), type);
      }
    }
    // The vocabulary has no text for a type that has two spellings.
    Map.of(
            SqlBaseParser.EQ, List.of("=", "=="),
            SqlBaseParser.LTE, List.of("<=", "!>"),
            SqlBaseParser.GTE, List.of(">=", "!<"),
            SqlBaseParser.RLIKE, List.of("RLIKE", "REGEXP"))
        .forEach((type, spellings) -> spellings.forEach(text -> types.put(text, type)));
    // Varve reads no streams, so FROM stream s is a table and its alias.
    types.remove("STREAM");
    return types;
  }

  /** Whether only the end of the statement follows it. */
  boolean isLast() {
    return getTokenIndex() == statement.size() - 2;
  }
}
