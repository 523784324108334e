package io.varve.history;

import io.varve.files.GivenOptions;
import io.varve.files.InputFile;
import io.varve.files.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How files become snapshots. Each snapshot keeps the one it was loaded with, for {@code verify}.
 */
public record Loading(
    @Nullable String asOfColumn,
    @Nullable Precedence precedence,
    Map<String, String> renames,
    List<String> ignored,
    Map<String, String> options) {

  /** The column that decides between rows of one key and time. */
  public record Precedence(String column, boolean ascending) {
    Precedence renamed(UnaryOperator<String> rename) {
      return new Precedence(
          column.equalsIgnoreCase(InputFile.LINE) ? InputFile.LINE : rename.apply(column),
          ascending);
    }
  }

  /** The files' columns that steer the load, and are not stored. */
  List<String> controls() {
    return Stream.of(asOfColumn, precedence == null ? null : precedence.column())
        .filter(column -> column != null && !column.equals(InputFile.LINE))
        .map(Objects::requireNonNull)
        .distinct()
        .toList();
  }

  ReadOptions readOptions() {
    return given().reading(renames, Set.copyOf(ignored));
  }

  GivenOptions given() {
    return new GivenOptions(options);
  }
}
