package io.varve.history.run;

import io.varve.VarveException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The result of work that looks at the user's data, with the problems that it found.
 *
 * @param value empty if the problems leave nothing to go on with
 */
public record Checked<T>(Optional<T> value, Problems problems) {
  public static <T> Checked<T> of(T value) {
    return of(value, Problems.NONE);
  }

  public static <T> Checked<T> of(T value, Problems problems) {
    return new Checked<>(Optional.of(value), problems);
  }

  public static <T> Checked<T> refused(Problems problems) {
    return new Checked<>(Optional.empty(), problems);
  }

  /** Runs some work. A failure that the user's data or command caused becomes its problems. */
  public static <T> Checked<T> attempt(Supplier<T> work) {
    try {
      return of(work.get());
    } catch (VarveException e) {
      return switch (e.kind()) {
        case DATA, USAGE -> refused(Problems.of(e));
        case RETRY, BUG -> throw e;
      };
    }
  }

  /** The value of work that always has one, whatever its problems. */
  public T get() {
    return value.orElseThrow();
  }

  /** Hands the problems to a caller that goes on in spite of them. */
  public Optional<T> reportTo(Consumer<Problems> caller) {
    caller.accept(problems);
    return value;
  }

  public <U> Checked<U> map(Function<T, U> next) {
    return new Checked<>(value.map(next), problems);
  }

  public <U> Checked<U> flatMap(Function<T, Checked<U>> next) {
    Checked<U> result = value.map(next).orElseGet(() -> refused(Problems.NONE));
    return new Checked<>(result.value(), problems.and(result.problems()));
  }
}
