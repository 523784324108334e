package io.varve.history.state;

import static java.util.stream.Collectors.joining;

import io.varve.Time;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How far a source table has been read. It is part of the {@link Ledger}.
 *
 * @param id the table's id
 * @param version its Delta version
 * @param counter the state of its VERSION column, if it has one
 * @param clock the state of a history of its commits
 * @param readOtherwise the last time whose rows may have been read under an earlier definition
 */
public record SourcePosition(
    String id,
    long version,
    @Nullable Counter counter,
    @Nullable Clock clock,
    @Nullable Time readOtherwise) {
  /**
   * The τ of the window (τ, u].
   *
   * @param bounds for each PER value that has one, its columns and then τ, all as text
   * @param heldBack the lowest version beyond τ that the source had
   * @param controls the versions of the tables that gave u
   */
  public record Counter(
      String column,
      List<List<@Nullable String>> bounds,
      @Nullable String heldBack,
      Map<String, Long> controls) {}

  /**
   * The last commit read.
   *
   * @param inStep whether the open versions are exactly that commit's rows, so that only the next
   *     commit's change need be read
   */
  public record Clock(Time time, boolean inStep) {}

  /** With other names for the tables that gave u. */
  SourcePosition reading(UnaryOperator<String> names) {
    if (counter == null) {
      return this;
    }
    Map<String, Long> controls = new TreeMap<>();
    counter.controls().forEach((name, read) -> controls.put(names.apply(name), read));
    return new SourcePosition(
        id,
        version,
        new Counter(counter.column(), counter.bounds(), counter.heldBack(), controls),
        clock,
        readOtherwise);
  }

  /** The position as text. It is null before the first version. */
  public @Nullable String bound() {
    if (counter == null) {
      return String.valueOf(version);
    }
    return counter.bounds().isEmpty()
        ? null
        : counter.bounds().stream()
            .map(
                bound -> {
                  int last = bound.size() - 1;
                  return (last == 0 ? "" : PerValues.shown(bound.subList(0, last)) + "=")
                      + bound.get(last);
                })
            .collect(joining(", "));
  }
}
