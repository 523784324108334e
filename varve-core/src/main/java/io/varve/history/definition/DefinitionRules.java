package io.varve.history.definition;

import static java.util.Objects.requireNonNull;

import io.varve.Option;
import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.plan.Types;
import io.varve.sql.syntax.HistoryClauses.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for a valid definition, and for changing one. */
public final class DefinitionRules {
  private DefinitionRules() {}

  public static void check(String name, Definition definition, RunOptions runOptions) {
    LoadSettings loading = definition.loading();
    definition.source().check(name, definition, runOptions);
    refuseIf(
        definition.types().values().stream().anyMatch(Types::hasInterval),
        "a history cannot store an INTERVAL",
        "keep that column as a number or as text");
    for (String column : loading.readOptions().forms().numberFormats().keySet()) {
      refuseIf(
          definition.types().entrySet().stream()
              .noneMatch(
                  typed ->
                      ColumnNames.of(typed.getKey()).equals(column)
                          && Types.isNumeric(typed.getValue())),
          column + " has a number format, and no numeric type",
          "give it one with " + loading.syntax().type(column, "DECIMAL(18,2)"));
    }
    refuseIf(
        (loading.given().isDebezium() || loading.given().datesByModification())
            && !(definition.source() instanceof SourceDefinition.Files),
        name + " reads no files",
        "leave out the options envelope and as_of");
    refuseIf(
        loading.given().takesSeveralTables() && !loading.given().isDebezium(),
        name + " reads no events of Debezium",
        "leave out the option source_tables");
    refuseIf(
        (runOptions.asOf() != null || loading.given().datesByModification())
            && loading.asOfColumn() != null,
        "the times of " + name + " come from the column " + loading.asOfColumn(),
        "leave out --as-of");
    refuseIf(
        definition.kind() == Kind.EVENTS && runOptions.replace() && loading.asOfColumn() != null,
        "a file of events with their own times supersedes no other",
        "correct events by precedence, or ALTER HISTORY " + name + " RETRACT their time");
  }

  /** Says how a change of definition would alter the meaning of loaded rows, if it would. */
  public static Optional<String> reinterprets(String name, Definition old, Definition next) {
    LoadSettings before = old.loading();
    if (old.kind() != next.kind()) {
      return Optional.of("it is made from " + old.kind() + ", not " + next.kind());
    } else if (!old.key().equals(next.key())) {
      return Optional.of(
          "the key of "
              + name
              + " is "
              + String.join(",", old.key())
              + ", not "
              + String.join(",", next.key()));
    } else if (!old.per().equals(next.per())) {
      return Optional.of(
          "it is "
              + (old.per().isEmpty()
                  ? "not PER any column"
                  : "PER " + String.join(",", old.per())));
    } else if (old.source().table().isPresent()
        && old.source().equals(next.source())
        && !Objects.equals(before.asOfColumn(), next.loading().asOfColumn())) {
      return Optional.of("its times come from " + before.asOfColumn());
    } else if (old.keepsPrecedence()
        && !Objects.equals(before.precedence(), next.loading().precedence())) {
      return Optional.of(
          "its rows were chosen by "
              + String.join(", ", requireNonNull(before.precedence()).columns()));
    } else if (!Objects.equals(old.adopt(), next.adopt())) {
      return Optional.of("it did not begin with that ADOPT");
    }
    return Optional.empty();
  }

  /**
   * Whether the new definition reads rows differently. That can apply to later rows only, but it is
   * better to read all of them again.
   */
  public static boolean readsDifferently(Definition old, Definition next) {
    return !reading(old.loading()).equals(reading(next.loading()));
  }

  private static List<@Nullable Object> reading(LoadSettings loading) {
    List<@Nullable Object> parts =
        new ArrayList<>(
            Arrays.<@Nullable Object>asList(
                loading.precedence(),
                loading.deleteWhen(),
                loading.controls(),
                loading.unread(),
                loading.renames()));
    Stream.of(
            Option.DATE_FORMAT,
            Option.DECIMAL_SEPARATOR,
            Option.TIME_ZONE,
            Option.NULL_TEXT,
            Option.EPOCH_UNIT,
            Option.TRIM)
        .forEach(option -> parts.add(loading.options().get(option.key())));
    return parts;
  }

  static void refuseIf(boolean wrong, String fact, String next) {
    if (wrong) {
      throw VarveException.usage(fact, next);
    }
  }
}
