package io.varve.spark.job;

import io.varve.Problem;
import io.varve.VarveException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;

/** Tells from what Spark threw who has to act. */
public final class Failures {
  /** SQLSTATE's class for data exceptions. */
  private static final String DATA_STATE = "22";

  /** What functions throw at a value, where Spark gives no SQLSTATE or one of another class. */
  private static final List<Class<?>> REFUSALS =
      List.of(
          ArithmeticException.class,
          DateTimeException.class,
          NumberFormatException.class,
          PatternSyntaxException.class);

  private static final Pattern REFUSED =
      Pattern.compile("INVALID_FORMAT|INVALID_PARAMETER_VALUE|DUPLICATED_MAP_KEY|NULL_MAP_KEY");

  private static final Pattern ADVICE = Pattern.compile(" (If necessary set|SQLSTATE:).*");

  private Failures() {}

  /** Scala throws checked exceptions that no signature declares. */
  public static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (VarveException e) {
      throw e;
    } catch (Exception e) {
      throw of(e);
    }
  }

  private static VarveException of(Exception failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable e = failure; e != null && !chain.contains(e); e = e.getCause()) {
      if (e instanceof VarveException ours) {
        return new VarveException(ours.kind(), ours.problems(), failure);
      }
      chain.add(e);
    }
    Throwable root = chain.get(chain.size() - 1);
    if (isOwnInterrupt(chain)) {
      Thread.currentThread().interrupt();
      return VarveException.retry("the statement was cancelled", failure);
    } else if (root instanceof OutOfMemoryError) {
      return failed(
          VarveException.Kind.RETRY,
          "out of memory: " + fact(root),
          "raise spark.executor.memory, or for a local master VARVE_JAVA_OPTS=-Xmx…",
          failure);
    }
    Optional<Throwable> refusal = chain.stream().filter(Failures::isRefusal).findFirst();
    if (refusal.isPresent()
        && !(root instanceof FileSystemException || root instanceof FileNotFoundException)) {
      return failed(
          VarveException.Kind.DATA,
          fact(refusal.get()),
          "correct the data, and run again",
          failure);
    }
    // An aborted job without a cause is one whose executors were lost.
    boolean passing =
        chain.stream().anyMatch(IOException.class::isInstance)
            || root instanceof SparkException
            || root instanceof InterruptedException
            || fact(root).contains("PATH_NOT_FOUND");
    return passing
        ? VarveException.retry("Spark failed: " + fact(root), failure)
        : VarveException.bug("Spark failed: " + root, failure);
  }

  /** A task's own interrupt comes within the exception that aborts its job. */
  private static boolean isOwnInterrupt(List<Throwable> chain) {
    return chain.stream()
        .takeWhile(e -> !(e instanceof SparkException))
        .anyMatch(InterruptedException.class::isInstance);
  }

  private static boolean isRefusal(Throwable e) {
    if (e instanceof SparkThrowable coded) {
      return String.valueOf(coded.getSqlState()).startsWith(DATA_STATE)
          || REFUSED.matcher(fact(e)).find()
          || e instanceof RuntimeException;
    }
    // By name, since Spark's Parquet classes are not the bundle's relocated ones.
    return e.getClass().getSimpleName().equals("ParquetDecodingException")
        || REFUSALS.stream().anyMatch(type -> type.isInstance(e))
        || comesFromAnExpression(e);
  }

  private static boolean comesFromAnExpression(Throwable e) {
    return (e instanceof IllegalArgumentException || e instanceof IndexOutOfBoundsException)
        && Stream.of(e.getStackTrace())
            .anyMatch(frame -> frame.getClassName().contains(".catalyst.expressions."));
  }

  /** The first line, without advice on settings that a run does not heed. */
  public static String fact(Throwable e) {
    String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
    return ADVICE.matcher(message.lines().findFirst().orElse("")).replaceFirst("");
  }

  private static VarveException failed(
      VarveException.Kind kind, String fact, String next, Exception cause) {
    return new VarveException(kind, List.of(new Problem(fact, next)), cause);
  }
}
