package io.varve.sql.query;

import io.varve.Problem;
import io.varve.VarveException;
import io.varve.sql.Token;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Supplier;

/** Mistakes in a query, each at its token. */
final class Errors {
  private Errors() {}

  /** Gives a position to what is refused by code that knows none. */
  static <T> T at(Token token, Supplier<T> action) {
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

  static VarveException unsupported(Token token, String construct, String next) {
    return token.error(construct + " is not supported", next);
  }

  /** Suggests the nearest known name, or else gives the advice. */
  static VarveException unknown(
      Token token, String what, String name, Collection<String> known, String advice) {
    String next =
        known.stream()
            .filter(other -> distance(name, other) <= Math.max(1, name.length() / 3))
            .min(
                Comparator.<String>comparingInt(other -> distance(name, other))
                    .thenComparing(Comparator.naturalOrder()))
            .map(near -> "did you mean " + near + "?")
            .orElse(advice);
    return token.error("there is no " + what + " " + name, next);
  }

  /** Edits between two names, where swapping neighbours is one. */
  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        int best = Math.max(i, j);
        if (i > 0 && j > 0) {
          int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          best = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        }
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          best = Math.min(best, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = best;
      }
    }
    return edits[a.length()][b.length()];
  }
}
