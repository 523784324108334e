package io.varve.history.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.varve.files.InputFile;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.HeaderMatch;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.sql.syntax.HistoryClauses.Precedence;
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
 * @param syntax whether messages name options as flags or as SQL, which follows how the history was
 *     made
 */
public record LoadSettings(
    @Nullable String asOfColumn,
    @Nullable Counter version,
    @Nullable Precedence precedence,
    @Nullable String deleteWhen,
    Map<String, String> renames,
    List<String> ignored,
    Map<String, String> options,
    @JsonProperty("spelling") OptionSyntax syntax) {

  /**
   * The control columns, which give the time, version or precedence or decide a deletion. They are
   * not stored.
   */
  public List<String> controls() {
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
  public List<String> deleteWhenNames() {
    return deleteWhen == null
        ? List.of()
        : Lexer.tokens(deleteWhen).stream()
            .filter(Token::isName)
            .map(Token::value)
            .distinct()
            .toList();
  }

  /** Whether the DELETE WHEN names this column, or the header that it comes from. */
  public boolean deleteWhenNames(String column) {
    return deleteWhenNames().stream()
        .anyMatch(
            word ->
                word.equalsIgnoreCase(column)
                    || HeaderMatch.areAlike(word, column)
                    || HeaderMatch.column(word, renames).equals(column));
  }

  /** The ignored columns that need not be read at all. */
  public Set<String> unread() {
    Set<String> unread = new HashSet<>(ignored);
    controls().forEach(unread::remove);
    return unread;
  }

  public ReadOptions readOptions() {
    return given().reading(renames, unread());
  }

  public GivenOptions given() {
    return new GivenOptions(options, syntax);
  }
}
