package io.varve.sql.syntax;

import io.varve.Problem;
import io.varve.VarveException;
import io.varve.sql.lex.Token;
import io.varve.text.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.function.Supplier;

/** Mistakes in a query, each at its token. */
public final class Errors {
  private Errors() {}

  /** Gives a position to what is refused by code that knows none. */
  public static <T> T at(Token token, Supplier<T> action) {
    try {
      return action.get();
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.USAGE) {
        throw e;
      }
      Problem problem = e.problems().get(0);
      throw token.error(problem.fact(), problem.next());
    }
  }

  public static VarveException unsupported(Token token, String construct, String next) {
    return token.error(construct + " is not supported", next);
  }

  /** Suggests the nearest known name, or else gives the advice. */
  public static VarveException unknown(
      Token token, String what, String name, Collection<String> known, String advice) {
    String next =
        known.stream()
            .filter(other -> Words.distance(name, other) <= Math.max(1, name.length() / 3))
            .min(
                Comparator.<String>comparingInt(other -> Words.distance(name, other))
                    .thenComparing(Comparator.naturalOrder()))
            .map(near -> "did you mean " + near + "?")
            .orElse(advice);
    return token.error("there is no " + what + " " + name, next);
  }

  /** A token that cannot stand where it does. The end of the text is a token without text. */
  public static VarveException unexpected(Token token) {
    return token.text().isEmpty()
        ? token.error("the query ends too early", "complete it")
        : token.error(
            "syntax error at " + token.text(),
            "check the SQL up to here; a name that is a keyword needs backticks");
  }
}
