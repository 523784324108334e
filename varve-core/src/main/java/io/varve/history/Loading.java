package io.varve.history;

import io.varve.files.GivenOptions;
import io.varve.files.HeaderMatch;
import io.varve.files.InputFile;
import io.varve.files.ReadOptions;
import io.varve.files.Spelling;
import io.varve.sql.HistoryClauses.Counter;
import io.varve.sql.HistoryClauses.Precedence;
import io.varve.sql.Lexer;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that turn the source's rows into observations. A snapshot from files keeps those it
 * was loaded with, for {@code verify}.
 *
 * @param spelling whether messages name options as flags or as SQL, which follows how the history
 *     was made
 */
public record Loading(
    @Nullable String asOfColumn,
    @Nullable Counter version,
    @Nullable Precedence precedence,
    @Nullable String deleteWhen,
    Map<String, String> renames,
    List<String> ignored,
    Map<String, String> options,
    Spelling spelling) {

  /**
   * The control columns, which give the time, version or precedence or decide a deletion. They are
   * not stored.
   */
  List<String> controls() {
    List<String> controls = new ArrayList<>();
    Optional.ofNullable(asOfColumn).ifPresent(controls::add);
    Optional.ofNullable(version).map(Counter::column).ifPresent(controls::add);
    Stream.ofNullable(precedence)
        .flatMap(given -> given.columns().stream())
        .filter(column -> !column.equals(InputFile.LINE))
        .forEach(controls::add);
    ignored.stream().filter(this::deleteWhenNames).forEach(controls::add);
    return controls.stream().distinct().toList();
  }

  /** The names in the DELETE WHEN, as they are written. */
  List<String> deleteWhenNames() {
    return deleteWhen == null
        ? List.of()
        : Lexer.tokens(deleteWhen).stream()
            .filter(Token::isName)
            .map(Token::value)
            .distinct()
            .toList();
  }

  /** Whether the DELETE WHEN names this column, or the header that it comes from. */
  boolean deleteWhenNames(String column) {
    return deleteWhenNames().stream()
        .anyMatch(
            word ->
                word.equalsIgnoreCase(column)
                    || HeaderMatch.areAlike(word, column)
                    || HeaderMatch.column(word, renames).equals(column));
  }

  /** The ignored columns that need not be read at all. */
  Set<String> unread() {
    Set<String> unread = new HashSet<>(ignored);
    controls().forEach(unread::remove);
    return unread;
  }

  ReadOptions readOptions() {
    return given().reading(renames, unread());
  }

  GivenOptions given() {
    return new GivenOptions(options, spelling);
  }
}
