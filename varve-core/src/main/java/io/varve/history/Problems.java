package io.varve.history;

import io.varve.Problem;
import io.varve.VarveException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Everything that a run finds wrong, so that it is all reported at once. */
final class Problems {
  private final Set<Problem> found = new LinkedHashSet<>();
  private VarveException.Kind kind = VarveException.Kind.DATA;

  void data(String fact, String next) {
    found.add(new Problem(fact, next));
  }

  void usage(String fact, String next) {
    kind = VarveException.Kind.USAGE;
    data(fact, next);
  }

  void addAll(List<Problem> problems) {
    found.addAll(problems);
  }

  /** Runs a step. If the user's data or command stops it, that is noted and the run can go on. */
  <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (VarveException e) {
      switch (e.kind()) {
        case DATA -> addAll(e.problems());
        case USAGE -> e.problems().forEach(problem -> usage(problem.fact(), problem.next()));
        case RETRY, BUG -> throw e;
      }
      return Optional.empty();
    }
  }

  long count() {
    return found.size();
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<Problem> list() {
    return List.copyOf(found);
  }

  /** Stops a run whose command is wrong: what it would find in the data could mislead. */
  void throwIfUsage() {
    if (kind == VarveException.Kind.USAGE) {
      throwIfAny();
    }
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw new VarveException(kind, list(), null);
    }
  }
}
