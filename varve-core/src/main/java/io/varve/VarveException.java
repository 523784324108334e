package io.varve;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run that did not happen. The table it was about is left as it was. */
public final class VarveException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Who has to act. */
  public enum Kind {
    /** The data was refused. */
    DATA(1),
    /** The command or the SQL needs fixing. */
    USAGE(2),
    /** Another writer won, or storage failed. Running again is safe. */
    RETRY(3),
    /** A bug in Varve. */
    BUG(4);

    private final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }

    /** What the command line exits with. */
    public int exitCode() {
      return exitCode;
    }
  }

  private final Kind kind;
  private final List<Problem> problems;

  public VarveException(Kind kind, List<Problem> problems, @Nullable Throwable cause) {
    super(problems.stream().map(Problem::toString).collect(joining("\n")), cause);
    this.kind = kind;
    this.problems = List.copyOf(problems);
  }

  /** One problem of the kind {@link Kind#DATA}. */
  public static VarveException data(String fact, String next) {
    return new VarveException(Kind.DATA, List.of(new Problem(fact, next)), null);
  }

  /** One problem of the kind {@link Kind#USAGE}. */
  public static VarveException usage(String fact, String next) {
    return new VarveException(Kind.USAGE, List.of(new Problem(fact, next)), null);
  }

  /** One problem of the kind {@link Kind#RETRY}, whose next step is to run again. */
  public static VarveException retry(String fact, @Nullable Throwable cause) {
    return new VarveException(
        Kind.RETRY, List.of(new Problem(fact, "running the same command again is safe")), cause);
  }

  /** One problem of the kind {@link Kind#BUG}, whose next step is to report it. */
  public static VarveException bug(String fact, @Nullable Throwable cause) {
    return new VarveException(
        Kind.BUG, List.of(new Problem(fact, "this is a bug in Varve; please report it")), cause);
  }

  public Kind kind() {
    return kind;
  }

  /** Everything that the run found wrong. */
  public List<Problem> problems() {
    return problems;
  }
}
