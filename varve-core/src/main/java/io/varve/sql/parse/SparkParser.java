package io.varve.sql.parse;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import io.varve.shaded.antlr4.BailErrorStrategy;
import io.varve.shaded.antlr4.CommonTokenStream;
import io.varve.shaded.antlr4.ListTokenSource;
import io.varve.shaded.antlr4.Parser;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.antlr4.RecognitionException;
import io.varve.shaded.antlr4.atn.ATNState;
import io.varve.shaded.antlr4.atn.ParserATNSimulator;
import io.varve.shaded.antlr4.atn.PredictionContextCache;
import io.varve.shaded.antlr4.atn.PredictionMode;
import io.varve.shaded.antlr4.atn.Transition;
import io.varve.shaded.antlr4.dfa.DFA;
import io.varve.shaded.antlr4.misc.ParseCancellationException;
import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.shaded.spark4.SqlBaseParser.ExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.InlineTableContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.QueryLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs Spark's generated parser, with Spark's default settings. As Spark does, it tries ANTLR's
 * fast SLL prediction first, and full LL prediction only if that fails.
 *
 * <p>Spark reserves no keyword, so its grammar reads {@code FROM t WHERE (ok)} as a table with the
 * alias WHERE, and {@code IN (SELECT -1)} as a subtraction. The first attempts therefore reserve a
 * few keywords. Only a statement that they reject is parsed with those keywords as names.
 */
final class SparkParser extends SqlBaseParser {
  private static final Set<Integer> RESERVED =
      Set.of(SELECT, DISTINCT, FROM, WHERE, WITH, AND, OR, NOT, CASE, WHEN, THEN);
  private static final Predictions STRICT = new Predictions();
  private static final Predictions LENIENT = new Predictions();

  private SparkParser(List<ParserToken> tokens, PredictionMode mode, boolean strict) {
    super(new CommonTokenStream(new ListTokenSource(tokens)));
    DFA[] learned = (strict ? STRICT : LENIENT).get();
    setInterpreter(
        strict
            ? new StrictSimulator(this, learned)
            : new ParserATNSimulator(this, _ATN, learned, new PredictionContextCache()));
    getInterpreter().setPredictionMode(mode);
    // With this setting, a | limit would be the start of a pipe.
    single_character_pipe_operator_enabled = !strict;
    setErrorHandler(
        new BailErrorStrategy() {
          @Override
          public void reportError(Parser parser, RecognitionException e) {}
        });
  }

  /** Parses the tokens with one rule of the grammar, and builds the syntax tree from the result. */
  static <C, T> T parse(
      List<Token> written, Function<SqlBaseParser, C> rule, Function<C, T> builder) {
    List<Token> tokens = Identifiers.expanded(written);
    QueryLimits.requireParseable(tokens);
    return QueryLimits.withinStack(
        tokens.get(0),
        () -> {
          try {
            return builder.apply(parseTree(tokens, rule));
          } catch (VarveException asWritten) {
            List<Token> translated = LegacySyntax.translate(tokens);
            if (translated.equals(tokens)) {
              throw asWritten;
            }
            try {
              return builder.apply(parseTree(translated, rule));
            } catch (VarveException alsoWrong) {
              throw asWritten;
            }
          }
        });
  }

  private static <C> C parseTree(List<Token> tokens, Function<SqlBaseParser, C> rule) {
    List<Token> failures = new ArrayList<>();
    List<ParserToken> typed = ParserToken.of(tokens);
    return attempt(typed, rule, PredictionMode.SLL, true, failures)
        .or(() -> attempt(typed, rule, PredictionMode.LL, true, failures))
        .or(() -> attempt(typed, rule, PredictionMode.LL, false, failures))
        .orElseThrow(() -> Errors.unexpected(failures.get(1)));
  }

  private static <C> Optional<C> attempt(
      List<ParserToken> tokens,
      Function<SqlBaseParser, C> rule,
      PredictionMode mode,
      boolean strict,
      List<Token> failures) {
    try {
      return Optional.of(rule.apply(new SparkParser(tokens, mode, strict)));
    } catch (ParseCancellationException e) {
      failures.add(
          ParseTrees.token(
              ((RecognitionException) requireNonNull(e.getCause())).getOffendingToken()));
      return Optional.empty();
    }
  }

  static boolean isReserved(int tokenType) {
    return RESERVED.contains(tokenType);
  }

  /**
   * The parse tree of one value takes about a kilobyte. So each row of VALUES is replaced by its
   * far smaller syntax tree as soon as the next row starts.
   */
  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    if (rule == RULE_expression
        && context.getParent() instanceof InlineTableContext values
        && values.getChildCount() > 1) {
      int beforeComma = values.getChildCount() - 2;
      values.children.set(
          beforeComma, new TableBuilder.BuiltRow((ExpressionContext) values.getChild(beforeComma)));
    }
    super.enterRule(context, state, rule);
  }

  /**
   * Predicts as if the grammar had no reserved keyword among its names, and no hyphen in a name.
   */
  private static final class StrictSimulator extends ParserATNSimulator {
    StrictSimulator(Parser parser, DFA[] learned) {
      super(parser, _ATN, learned, new PredictionContextCache());
    }

    @Override
    protected @Nullable ATNState getReachableTarget(Transition transition, int tokenType) {
      int rule = transition.target.ruleIndex;
      boolean barred =
          rule == RULE_errorCapturingIdentifierExtra
              || ((rule == RULE_nonReserved || rule == RULE_ansiNonReserved)
                  && isReserved(tokenType));
      return barred ? null : super.getReachableTarget(transition, tokenType);
    }
  }

  /**
   * What ANTLR has learned from earlier statements. It never forgets, so this starts afresh when it
   * is large.
   */
  private static final class Predictions {
    /** A state takes some 10 kB. */
    private static final int MOST_STATES = 10_000;

    private DFA[] decisions = new DFA[0];

    synchronized DFA[] get() {
      if (decisions.length == 0
          || Stream.of(decisions).mapToInt(dfa -> dfa.states.size()).sum() > MOST_STATES) {
        decisions = new DFA[_ATN.getNumberOfDecisions()];
        Arrays.setAll(decisions, i -> new DFA(_ATN.getDecisionState(i), i));
      }
      return decisions;
    }
  }
}
