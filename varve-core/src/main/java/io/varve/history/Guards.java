package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Option;
import io.varve.Row;
import io.varve.Time;
import io.varve.files.Delivery;
import io.varve.files.Spelling;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Standing;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses.Kind;
import io.varve.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Judges each arrival against what came before it in time. */
record Guards(Work work) {
  private static final int FEWEST_DELETIONS_REFUSED = 20;
  private static final String STAYS = "(stays)";

  /** A file must have every column that an earlier snapshot, or another part of its own, has. */
  void checkColumns(NavigableMap<Time, Arrival.Delivered> arrivals) {
    NavigableMap<Time, List<String>> columns = new TreeMap<>();
    work.draft().snapshots.forEach((time, snapshot) -> columns.put(time, snapshot.columns()));
    arrivals.forEach((time, arrival) -> columns.put(time, arrival.allColumns()));
    Map<String, Time> since = new LinkedHashMap<>();
    columns.forEach((time, names) -> names.forEach(column -> since.putIfAbsent(column, time)));
    since.forEach(
        (column, first) ->
            refuseMissing(
                column,
                "the snapshot of " + first,
                arrivals.tailMap(first, true).values().stream()
                    .flatMap(arrival -> arrival.columns().entrySet().stream())
                    .filter(file -> !file.getValue().contains(column))
                    .map(file -> file.getKey().path())
                    .distinct()
                    .toList()));
  }

  /** Each source must have the columns that the history has, and those of the sources before it. */
  void checkColumns(Shape shape, List<Offer> offers, List<String> known) {
    for (String column : shape.dataNames()) {
      refuseMissing(
          column,
          work.name(),
          offers.stream()
              .dropWhile(offer -> !known.contains(column) && !offer.names().contains(column))
              .filter(offer -> !offer.names().contains(column))
              .map(Offer::source)
              .toList());
    }
  }

  private void refuseMissing(String column, String owner, List<String> lacking) {
    if (!lacking.isEmpty() && !work.definition().loading().given().fillsMissingColumns()) {
      work.problems()
          .data(
              "the column %s, which %s has, is missing from %s"
                  .formatted(column, owner, Words.some(lacking)),
              work.spelling().of(Option.MISSING_COLUMNS, "null")
                  + " if it is gone, or "
                  + work.spelling().of("rename", "NEW=" + column)
                  + " if it has another name now");
    }
  }

  /** Whether each new delivery may delete as many of its PER value's keys as it does. */
  boolean admits(Census census, Population before, Step step, Shape shape) {
    if (census.judged().isEmpty()) {
      return true;
    } else if (shape.per().isEmpty()) {
      return admits(
          census.time(),
          census.source(),
          census.judged().get(0).rows(),
          step.boundary().deleted(),
          before.count());
    }
    Plan staying = step.after().rows().select(shape.key()).extend(Expr.of(true).as(STAYS));
    Plan owned =
        Slots.ofParts(Plan.Join.Kind.SEMI, before.rows(), census.judged(), shape)
            .joinMatching(Plan.Join.Kind.LEFT, staying, shape.key());
    Plan counts =
        owned.groupBy(
            shape.per(),
            Aggregation.count("(open)"),
            Aggregation.count("(deleted)").where(owned.ref(STAYS).isNull()));
    boolean all = true;
    for (Row value : work.session().query(counts).toList()) {
      String source =
          census.source() + " for " + Slots.shown(Slots.texts(value, shape.per().size()));
      all &=
          admits(
              census.time(),
              source,
              1,
              (Long) requireNonNull(value.get("(deleted)")),
              (Long) requireNonNull(value.get("(open)")));
    }
    return all;
  }

  /** A table may well be emptied, but an empty extract is a broken one. */
  boolean admits(Time time, String source, long rows, long deleted, long open) {
    BigDecimal most =
        work.definition().loading().given().maxDeleteShare().multiply(BigDecimal.valueOf(open));
    boolean tooMany =
        deleted >= FEWEST_DELETIONS_REFUSED && BigDecimal.valueOf(deleted).compareTo(most) > 0;
    boolean empty = rows == 0 && work.definition().kind() != Kind.COMMITS;
    if ((!empty && !tooMany) || work.admission().accepted().contains(time)) {
      return true;
    }
    work.problems()
        .data(
            String.format(
                Locale.ROOT,
                "%s %swould delete %,d of %s of %s",
                source,
                rows == 0 ? "has no rows, and " : "",
                deleted,
                Words.count(open, "open key"),
                work.name()),
            option("skip", time)
                + " if the extract is broken, or "
                + option("accept", time)
                + " if it is right"
                + where());
    return false;
  }

  /** Without rows, a file does not say which PER value it is of. */
  void checkNotEmpty(Arrival.Delivered arrival) {
    work.problems()
        .data(
            arrival.source() + " has no rows, and so belongs to no PER value",
            "move the file away, or " + option("skip", arrival.time()));
  }

  /** Whether files may take the place of different ones of their time. */
  boolean mayReplace(Arrival.Delivered arrival, List<Delivery> loaded, long keysThatDiffer) {
    List<String> elsewhere =
        new ArrayList<>(loaded.stream().map(Delivery::path).distinct().toList());
    elsewhere.removeAll(arrival.files().stream().map(Delivery::path).toList());
    String superseding =
        elsewhere.isEmpty()
            ? ""
            : " (it supersedes "
                + Words.some(elsewhere)
                + "; give as a PATH any file that still belongs)";
    if (!work.admission().replace()) {
      work.problems()
          .data(
              "%s differs in %s from the one that %s has loaded"
                  .formatted(arrival.source(), Words.count(keysThatDiffer, "key"), work.name()),
              (work.spelling() == Spelling.COMMAND_LINE ? "" : "varve track " + work.name() + " ")
                  + "--replace if it is a correction"
                  + superseding
                  + ", or "
                  + option("skip", arrival.time())
                  + " to keep what is loaded");
    }
    return work.admission().replace();
  }

  /** Each time that the command names must be one that there is. */
  void checkTimes(Set<Time> arriving) {
    Draft draft = work.draft();
    Set<Time> present = new HashSet<>(arriving);
    present.addAll(draft.snapshots.keySet());
    Set<Time> passed = new HashSet<>();
    draft.withdrawn.keySet().forEach(slot -> passed.add(slot.time()));
    for (Passed file : draft.passed) {
      if (file.time() != null && file.standing() != Standing.SUPERSEDED) {
        (file.standing() == Standing.LOADED ? present : passed).add(file.time());
      }
    }
    for (Time time : work.admission().expected()) {
      if (!present.contains(time)
          && draft.events.stream().noneMatch(run -> run.last().compareTo(time) >= 0)) {
        work.problems()
            .data(
                "the snapshot of " + time + " has not come for " + work.name(),
                "run again when it is there");
      }
    }
    for (Time time : work.admission().skipped()) {
      if (present.contains(time) && !passed.contains(time)) {
        work.problems()
            .usage(
                "the snapshot of " + time + " is loaded already, so it cannot be skipped",
                "ALTER HISTORY "
                    + work.name()
                    + " RETRACT "
                    + Slots.sql(time)
                    + ", or deliver a corrected file with --replace");
      }
    }
    Stream.concat(work.admission().skipped().stream(), work.admission().accepted().stream())
        .filter(time -> !present.contains(time) && !passed.contains(time))
        .forEach(
            time ->
                work.problems()
                    .usage(
                        "there is no snapshot of " + time + " to skip or accept",
                        present.isEmpty()
                            ? "SHOW SNAPSHOTS " + work.name() + " lists the times"
                            : "the latest are "
                                + Words.some(new TreeSet<>(present).descendingSet())));
  }

  /** As {@link #checkTimes}, for the events of a table, once the skipped ones are withdrawn. */
  void checkEventTimes() {
    requireWithdrawn(
        work.admission().skipped(),
        "there is no new event of %s to skip",
        "check the time; RETRACT withdraws one that is loaded");
    requireWithdrawn(
        work.admission().accepted(),
        "there is no skipped or retracted event of %s to accept",
        "check the time; other events need no accepting");
  }

  private void requireWithdrawn(Set<Time> times, String fact, String next) {
    for (Time time : times) {
      if (work.draft().withdrawn.keySet().stream().noneMatch(slot -> slot.time().equals(time))) {
        work.problems().usage(fact.formatted(time), next);
      }
    }
  }

  /** A time is one word of a command. */
  String option(String key, Time time) {
    return work.spelling().of(key, time.toString().replace(' ', 'T'));
  }

  /** Where the options go, unless that is plain. */
  String where() {
    return work.spelling() == Spelling.COMMAND_LINE
        ? ""
        : ", in OPTIONS or " + work.command(List.of("…"));
  }
}
