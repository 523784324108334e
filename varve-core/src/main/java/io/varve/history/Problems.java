package io.varve.history;

import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.files.ProblemList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Everything that a run finds wrong, so that it is all reported at once. */
final class Problems {
  private final ProblemList found = new ProblemList();
  private VarveException.Kind kind = VarveException.Kind.DATA;

  void data(String fact, String next) {
    found.add(new Problem(fact, next));
  }

  void usage(String fact, String next) {
    kind = VarveException.Kind.USAGE;
    data(fact, next);
  }

  void addAll(List<Problem> problems) {
    problems.forEach(found::add);
  }

  /** Notes a file's problems. Those that other files have too are reported once. */
  void ofFile(Location file, List<Problem> problems) {
    problems.forEach(problem -> found.addOfFile(file, problem));
  }

  /** Notes a problem whose cause other snapshots or columns may share. */
  void ofCause(Object cause, String thing, String subject, Problem problem) {
    found.add(problem, cause, thing, subject);
  }

  /** Runs a step. If the user's data or command stops it, that is noted and the run can go on. */
  <T> Optional<T> attempt(Supplier<T> step) {
    return attempt(step, this::addAll);
  }

  /** The same, for a step that concerns one file. */
  <T> Optional<T> attempt(Location file, Supplier<T> step) {
    return attempt(step, problems -> ofFile(file, problems));
  }

  private <T> Optional<T> attempt(Supplier<T> step, Consumer<List<Problem>> note) {
    try {
      return Optional.of(step.get());
    } catch (VarveException e) {
      switch (e.kind()) {
        case DATA -> {}
        case USAGE -> kind = VarveException.Kind.USAGE;
        case RETRY, BUG -> throw e;
      }
      note.accept(e.problems());
      return Optional.empty();
    }
  }

  /** It grows with every problem, also of a known cause. */
  long count() {
    return found.added();
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<Problem> list() {
    return found.list();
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
