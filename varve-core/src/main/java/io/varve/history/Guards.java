package io.varve.history;

import io.varve.Time;
import io.varve.files.Delivery;
import io.varve.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Judges each arrival against what came before it in time. */
final class Guards {
  private static final int FEWEST_DELETIONS_REFUSED = 20;

  private final String name;
  private final Loading loading;
  private final Admission admission;
  private final Problems problems;

  Guards(String name, Loading loading, Admission admission, Problems problems) {
    this.name = name;
    this.loading = loading;
    this.admission = admission;
    this.problems = problems;
  }

  /** A file must have every column that an earlier snapshot, or another part of its own, has. */
  void checkColumns(Ledger ledger, NavigableMap<Time, Arrival> arrivals) {
    if (loading.given().fillsMissingColumns()) {
      return;
    }
    NavigableMap<Time, List<String>> columns = new TreeMap<>();
    ledger.snapshots().forEach(snapshot -> columns.put(snapshot.time(), snapshot.columns()));
    arrivals.forEach((time, arrival) -> columns.put(time, arrival.allColumns()));
    Map<String, Time> since = new LinkedHashMap<>();
    columns.forEach((time, names) -> names.forEach(column -> since.putIfAbsent(column, time)));
    since.forEach(
        (column, first) -> {
          Set<String> lacking = new LinkedHashSet<>();
          for (Arrival arrival : arrivals.tailMap(first, true).values()) {
            arrival.columns().entrySet().stream()
                .filter(file -> !file.getValue().contains(column))
                .forEach(file -> lacking.add(file.getKey().path()));
          }
          if (!lacking.isEmpty()) {
            problems.data(
                "the column %s, which the snapshot of %s has, is missing from %s"
                    .formatted(column, first, Words.some(lacking)),
                "--missing-columns null if it is gone, or --rename NEW="
                    + column
                    + " if it has another name now");
          }
        });
  }

  /** Whether a snapshot may delete this many of the keys that were open before it. */
  boolean admits(Arrival arrival, long rows, long deleted, long open) {
    BigDecimal most = loading.given().maxDeleteShare().multiply(BigDecimal.valueOf(open));
    boolean tooMany =
        deleted >= FEWEST_DELETIONS_REFUSED && BigDecimal.valueOf(deleted).compareTo(most) > 0;
    if ((rows > 0 && !tooMany) || admission.accepted().contains(arrival.time())) {
      return true;
    }
    String time = quoted(arrival.time());
    problems.data(
        String.format(
            Locale.ROOT,
            "%s %swould delete %,d of %s of %s",
            arrival,
            rows == 0 ? "has no rows, and " : "",
            deleted,
            Words.count(open, "open key"),
            name),
        "--skip " + time + " if the extract is broken, or --accept " + time + " if it is right");
    return false;
  }

  /** Whether a snapshot may take the place of a different one of its time. */
  boolean mayReplace(Arrival arrival, Ledger.Snapshot loaded, long keysThatDiffer) {
    List<String> elsewhere = new ArrayList<>(loaded.files().stream().map(Delivery::path).toList());
    elsewhere.removeAll(arrival.files().stream().map(Delivery::path).toList());
    String superseding =
        elsewhere.isEmpty()
            ? ""
            : " (it supersedes "
                + Words.some(elsewhere)
                + "; give as a PATH any file that still belongs)";
    if (!admission.replace()) {
      problems.data(
          "%s differs in %s from the one that %s has loaded"
              .formatted(arrival, Words.count(keysThatDiffer, "key"), name),
          "--replace if it is a correction"
              + superseding
              + ", or --skip "
              + quoted(arrival.time())
              + " to keep what is loaded");
    }
    return admission.replace();
  }

  /** Each time that the command names must be one that there is. */
  void checkTimes(Set<Time> present, Set<Time> passed) {
    for (Time time : admission.expected()) {
      if (!present.contains(time)) {
        problems.data(
            "the snapshot of " + time + " has not come for " + name, "run again when it is there");
      }
    }
    Stream.concat(admission.skipped().stream(), admission.accepted().stream())
        .filter(time -> !present.contains(time) && !passed.contains(time))
        .forEach(
            time ->
                problems.usage(
                    "there is no snapshot of " + time + " to skip or accept",
                    "the latest are " + Words.some(new TreeSet<>(present).descendingSet())));
  }

  /** A time as one word of a command. */
  private static String quoted(Time time) {
    return time.toString().replace(' ', 'T');
  }
}
