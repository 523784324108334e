package io.varve.history.run;

import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.files.problems.ProblemList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What is wrong with the user's data or command. Checks return it instead of throwing, so that a
 * run can report everything at once. Whoever calls a check must pass its result on, or throw it.
 */
public final class Problems {
  public static final Problems NONE = new Problems(List.of(), false);

  /**
   * One problem.
   *
   * @param report adds it to a list, which shows those of one cause as one
   */
  private record Finding(Problem problem, Consumer<ProblemList> report) {}

  private final List<Finding> findings;
  private final boolean usage;

  private Problems(List<Finding> findings, boolean usage) {
    this.findings = findings;
    this.usage = usage;
  }

  public static Problems data(String fact, String next) {
    return of(List.of(new Problem(fact, next)));
  }

  public static Problems usage(String fact, String next) {
    return new Problems(data(fact, next).findings, true);
  }

  public static Problems of(List<Problem> problems) {
    return new Problems(
        problems.stream().map(problem -> new Finding(problem, list -> list.add(problem))).toList(),
        false);
  }

  public static Problems of(VarveException failure) {
    return new Problems(
        of(failure.problems()).findings, failure.kind() == VarveException.Kind.USAGE);
  }

  /** A problem whose cause other snapshots or columns may share. */
  public static Problems ofCause(Object cause, String thing, String subject, Problem problem) {
    return new Problems(
        List.of(new Finding(problem, list -> list.add(problem, cause, thing, subject))), false);
  }

  public static Problems all(List<Problems> parts) {
    return new Problems(
        parts.stream().flatMap(part -> part.findings.stream()).toList(),
        parts.stream().anyMatch(part -> part.usage));
  }

  /** Checks each of some things in turn. */
  public static <T> Problems ofEach(Collection<T> things, Function<T, Problems> check) {
    return all(things.stream().map(check).toList());
  }

  public Problems and(Problems more) {
    return more.isEmpty() ? this : all(List.of(this, more));
  }

  /** These as the problems of one file. Those that other files have too are reported once. */
  public Problems inFile(Location file) {
    return new Problems(
        findings.stream()
            .map(Finding::problem)
            .map(problem -> new Finding(problem, list -> list.addOfFile(file, problem)))
            .toList(),
        usage);
  }

  public boolean isEmpty() {
    return findings.isEmpty();
  }

  public List<Problem> list() {
    ProblemList list = new ProblemList();
    findings.forEach(finding -> finding.report().accept(list));
    return list.list();
  }

  /** Stops a run whose command is wrong, since what it would find in the data could mislead. */
  public void throwIfUsage() {
    if (usage) {
      throwIfAny();
    }
  }

  public void throwIfAny() {
    if (!isEmpty()) {
      throw new VarveException(
          usage ? VarveException.Kind.USAGE : VarveException.Kind.DATA, list(), null);
    }
  }
}
