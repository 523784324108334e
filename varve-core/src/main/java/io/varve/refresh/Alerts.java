package io.varve.refresh;

import io.varve.Problem;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.Marks;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.StoredHistory;
import io.varve.table.TableVersion;
import io.varve.table.format.StoredJson;
import io.varve.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps what {@code status} cannot tell from the tables: failures, and the times of deliveries. */
public record Alerts(Catalog catalog) {
  private static final Pattern BAD_CELL =
      Pattern.compile(
          ".+? ((?:line|row) \\d+: \\S+) '.*?' (is not an? [A-Z_]+(?:\\([\\d,]+\\))?).*");
  private static final Map<String, String> FAULTS =
      new TreeMap<>(
          Map.of(
              "(?i).*by zero.*",
              "a division by zero",
              "(?i).*(cast|convert).*",
              "a value could not be cast",
              "(?i).*(overflow|out of range).*",
              "an overflow"));

  /** It is stored as JSON. */
  record Failure(List<Problem> problems) {}

  private Marks failures() {
    return new Marks(catalog, Marks.Kind.FAILURES);
  }

  private Marks deliveries() {
    return new Marks(catalog, Marks.Kind.DELIVERIES);
  }

  /** Returns whether the table had not failed in the same way before. */
  boolean failed(TableVersion table, VarveException failure) {
    String text =
        StoredJson.write(
            new Failure(
                failure.problems().stream()
                    .map(each -> new Problem(withoutValues(each.fact()), each.next()))
                    .toList()));
    boolean isNew = !failures().read(table).equals(Optional.of(text));
    if (isNew) {
      failures().write(table, text);
    }
    return isNew;
  }

  /** Forgets a table's failure, whose text may name a key. */
  public void mended(TableVersion table) {
    failures().clear(table);
  }

  public void dropped(TableVersion table) {
    mended(table);
    deliveries().clear(table);
  }

  List<Problem> failure(TableVersion table) {
    return failures()
        .read(table)
        .map(
            text ->
                StoredJson.read(text, Failure.class, "the last failure of " + table.table().name())
                    .problems())
        .orElse(List.of());
  }

  private static String withoutValues(String fact) {
    return fact.replaceAll("(?<!\\w)(['\"]).*?\\1(?!\\w)", "'…'")
        .replaceFirst("(?s), such as .*", "");
  }

  /**
   * What a failure is listed as for good. An ERASE could not reach it there, so it has only words
   * that are known to be no data. Even a file's name may be a key.
   */
  static String summary(VarveException failure) {
    String fact = failure.problems().get(0).fact().lines().findFirst().orElse("");
    Matcher cell = BAD_CELL.matcher(fact);
    return cell.matches()
        ? cell.group(1) + " " + cell.group(2)
        : FAULTS.entrySet().stream()
            .filter(fault -> failure.getCause() != null && fact.matches(fault.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(
                "the data was refused, with " + Words.count(failure.problems().size(), "problem"));
  }

  /** Notes the time if a history that expects deliveries has had one in this run. */
  void refreshed(Optional<StoredHistory> before, StoredHistory after) {
    if (after.definition().loading().given().expectEvery().isPresent()
        && (after.definition().database() != null
            || before.isEmpty()
            || deliveries().read(after.table()).isEmpty()
            || (before.get().table().version() != after.table().version()
                && !received(before.get()).equals(received(after))))) {
      deliveries().write(after.table(), Time.of(Instant.now()).toString());
    }
  }

  private static List<Object> received(StoredHistory history) {
    Ledger ledger = history.ledger();
    return List.of(
        ledger.snapshots(),
        ledger.events(),
        Optional.ofNullable(ledger.position()).map(SourcePosition::version));
  }

  /** Why a history is overdue, if it is. */
  Optional<String> overdue(StoredHistory history) {
    return history
        .definition()
        .loading()
        .given()
        .expectEvery()
        .flatMap(
            every ->
                deliveries()
                    .read(history.table())
                    .map(Time::parse)
                    .or(() -> Batch.of(history.table()).map(Batch::startedAt))
                    .filter(last -> last.instant().plus(every).isBefore(Instant.now()))
                    .map(last -> "overdue, with no delivery since " + last));
  }
}
