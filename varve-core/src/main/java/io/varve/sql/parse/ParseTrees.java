package io.varve.sql.parse;

import io.varve.VarveException;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.shaded.spark4.SqlBaseParser.ChangelogTableNameContext;
import io.varve.shaded.spark4.SqlBaseParser.FunctionTableReferenceArgumentContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierListContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierReferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertOverwriteDirContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertOverwriteHiveDirContext;
import io.varve.shaded.spark4.SqlBaseParser.MultipartIdentifierContext;
import io.varve.shaded.spark4.SqlBaseParser.NamedParameterLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.OptionsClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.PosParameterLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.SampleContext;
import io.varve.shaded.spark4.SqlBaseParser.SemiStructuredExtractContext;
import io.varve.shaded.spark4.SqlBaseParser.TransformQuerySpecificationContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads tokens and names from Spark's parse tree, and refuses the parts that Varve has no case for.
 */
final class ParseTrees {
  /** What users call the rules whose own names would not tell them. */
  private static final Map<Class<?>, String> CONSTRUCTS =
      Map.ofEntries(
          Map.entry(FunctionTableReferenceArgumentContext.class, "a TABLE argument"),
          Map.entry(SemiStructuredExtractContext.class, "a path into JSON (:)"),
          Map.entry(NamedParameterLiteralContext.class, "a parameter without a value"),
          Map.entry(PosParameterLiteralContext.class, "a parameter without a name (?)"),
          Map.entry(TransformQuerySpecificationContext.class, "TRANSFORM"),
          Map.entry(ChangelogTableNameContext.class, "CHANGES"),
          Map.entry(SampleContext.class, "TABLESAMPLE"),
          Map.entry(OptionsClauseContext.class, "WITH (options)"),
          Map.entry(InsertOverwriteDirContext.class, "INSERT OVERWRITE DIRECTORY"),
          Map.entry(InsertOverwriteHiveDirContext.class, "INSERT OVERWRITE DIRECTORY"));

  private static final List<String> NO_ALIASES =
      List.of("AS", "SELECT", "FROM", "WHERE", "AND", "OR", "WHEN", "THEN");

  private ParseTrees() {}

  static Token token(io.varve.shaded.antlr4.Token token) {
    return ((ParserToken) token).token();
  }

  static Token start(ParserRuleContext node) {
    return token(node.start);
  }

  static List<Token> tokens(ParserRuleContext node) {
    return ((ParserToken) node.start).through((ParserToken) node.stop);
  }

  static String lowerCase(Token token) {
    return token.value().toLowerCase(Locale.ROOT);
  }

  /** The one token of an identifier. */
  static Token name(ParserRuleContext identifier) {
    List<Token> tokens = tokens(identifier);
    Token first = tokens.get(0);
    if (tokens.size() == 1) {
      return first;
    }
    throw tokens.get(1).is("-")
        ? first.error("a name with a hyphen needs backticks", "write `" + Token.text(tokens) + "`")
        : Errors.unsupported(
            first, "IDENTIFIER of an expression", "give it text in quotes, or a parameter");
  }

  /**
   * A column or a function. A reserved keyword here is a mistake, as in {@code SELECT a, FROM t}.
   */
  static Token unreserved(ParserRuleContext identifier) {
    if (SparkParser.isReserved(identifier.start.getType())) {
      throw misplaced(identifier);
    }
    return name(identifier);
  }

  /**
   * Some keywords are an alias only after AS, so that {@code DELETE FROM t WHERE} deletes nothing.
   */
  static Token alias(ParserRuleContext identifier) {
    Token name = name(identifier);
    if (identifier.start.getType() != SqlBaseParser.IDENTIFIER
        && NO_ALIASES.stream().anyMatch(name::is)) {
      throw misplaced(identifier);
    }
    return name;
  }

  /** For a keyword that the grammar took for a name. */
  static VarveException misplaced(ParserRuleContext keyword) {
    Token word = start(keyword);
    return ((ParserToken) keyword.stop).isLast()
        ? Errors.unexpected(word.symbol("", 0))
        : word.error(
            "the keyword " + word.text() + " stands where a name belongs",
            "check the SQL up to here, or put the name in backticks");
  }

  static List<Token> names(@Nullable IdentifierListContext list) {
    return list == null ? List.of() : each(list.identifierSeq().ident, ParseTrees::name);
  }

  static List<Token> path(MultipartIdentifierContext name) {
    return each(name.parts, ParseTrees::name);
  }

  static List<Token> path(IdentifierReferenceContext name) {
    return name.multipartIdentifier() == null
        ? List.of(name(name))
        : path(name.multipartIdentifier());
  }

  static <C, T> List<T> each(List<C> nodes, Function<C, T> builder) {
    List<T> built = new ArrayList<>(nodes.size());
    for (C node : nodes) {
      built.add(builder.apply(node));
    }
    return List.copyOf(built);
  }

  /**
   * Refuses each clause of a node that is not of a kind that the caller reads, so that none is
   * ignored.
   */
  static void allowOnly(ParserRuleContext node, Class<?>... read) {
    for (ParserRuleContext child : node.getRuleContexts(ParserRuleContext.class)) {
      if (Stream.of(read).noneMatch(kind -> kind.isInstance(child))) {
        throw unsupported(child);
      }
    }
  }

  /** Names the construct, by default after its rule: a {@code PivotClauseContext} is PIVOT. */
  static VarveException unsupported(ParserRuleContext node) {
    String rule =
        node.getClass()
            .getSimpleName()
            .replaceFirst("(Clause|Spec)?Context$", "")
            .replaceAll("(?<=.)(?=[A-Z])", " ")
            .toUpperCase(Locale.ROOT);
    return unsupported(start(node), CONSTRUCTS.getOrDefault(node.getClass(), rule));
  }

  static VarveException unsupported(Token at, String construct) {
    return Errors.unsupported(at, construct, "rewrite the query without it");
  }
}
