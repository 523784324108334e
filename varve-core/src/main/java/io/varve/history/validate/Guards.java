package io.varve.history.validate;

import static java.util.stream.Collectors.toSet;

import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.files.FileFingerprint;
import io.varve.files.options.OptionSyntax;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.RunOptions;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Standing;
import io.varve.history.state.PerValues;
import io.varve.plan.NestedTypes;
import io.varve.text.Words;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the columns and the times of what arrives. */
public record Guards(RunContext context) {
  /** A month's snapshot may be named by its last day, and come on its first. */
  private static final int MOST_DAYS_AHEAD = 35;

  /** A file must have every column that an earlier snapshot, or another part of its own, has. */
  public Problems checkColumns(Ledger ledger, NavigableMap<Time, Arrival.Delivered> arrivals) {
    NavigableMap<Time, List<String>> columns = new TreeMap<>();
    ledger.snapshots().forEach(snapshot -> columns.put(snapshot.time(), withFields(snapshot)));
    arrivals.forEach((time, arrival) -> columns.put(time, arrival.allColumns()));
    Map<String, Time> since = new LinkedHashMap<>();
    columns.forEach((time, names) -> names.forEach(column -> since.putIfAbsent(column, time)));
    List<Problems> found = new ArrayList<>();
    since.forEach(
        (column, first) ->
            found.add(
                checkMissing(
                    column,
                    "the snapshot of " + first,
                    arrivals.tailMap(first, true).values().stream()
                        .flatMap(arrival -> arrival.columns().entrySet().stream())
                        .filter(file -> !file.getValue().contains(column))
                        .map(file -> file.getKey().path())
                        .distinct()
                        .toList())));
    return Problems.all(found);
  }

  /**
   * A snapshot that was loaded leniently lists no struct fields, and is taken to have had all of
   * them.
   */
  private List<String> withFields(Ledger.Snapshot snapshot) {
    if (snapshot.files().stream().noneMatch(FileFingerprint::isLenient)) {
      return snapshot.columns();
    }
    Stream<String> fields =
        context.before().stream()
            .flatMap(history -> history.schema().data().stream())
            .filter(column -> snapshot.columns().contains(column.name()))
            .flatMap(column -> NestedTypes.fields(column.name(), column.type()).stream());
    return Stream.concat(snapshot.columns().stream(), fields).toList();
  }

  /** Each source must have the columns that the history has, and those of the sources before it. */
  public Problems checkColumns(
      HistorySchema schema, List<SourceSchema> sourceSchemas, List<String> known) {
    List<Map.Entry<String, Set<String>>> parts =
        sourceSchemas.stream()
            .map(
                sourceSchema ->
                    Map.entry(sourceSchema.source(), Set.copyOf(sourceSchema.parts(schema))))
            .toList();
    return Problems.ofEach(
        schema.parts(),
        column ->
            checkMissing(
                column,
                context.name(),
                parts.stream()
                    .dropWhile(
                        sourceSchema ->
                            !known.contains(column) && !sourceSchema.getValue().contains(column))
                    .filter(sourceSchema -> !sourceSchema.getValue().contains(column))
                    .map(Map.Entry::getKey)
                    .toList()));
  }

  private Problems checkMissing(String column, String owner, List<String> lacking) {
    if (lacking.isEmpty() || context.definition().loading().given().fillsMissingColumns()) {
      return Problems.NONE;
    }
    return Problems.ofCause(
        List.of("missing", lacking),
        "column",
        column,
        new Problem(
            "the column %s, which %s has, is missing from %s"
                .formatted(column, owner, Words.some(lacking)),
            context.optionSyntax().of("rename", "NEW=" + column)
                + " if it has another name now, or "
                + context.optionSyntax().of(Option.MISSING_COLUMNS, "null")
                + " if it is gone for good"));
  }

  /** Refuses a time so far ahead that it would outrank every delivery until then. */
  public Problems checkNotAhead(Time time, String source) {
    long days = time.date().toEpochDay() - LocalDate.now(ZoneOffset.UTC).toEpochDay();
    if (days <= MOST_DAYS_AHEAD || context.runOptions().accepted().contains(time)) {
      return Problems.NONE;
    }
    return Problems.ofCause(
        "future",
        "time",
        time.toString(),
        new Problem(
            "%s is dated %s from today".formatted(source, Words.count(days, "day")),
            "correct its date; or "
                + option("skip", time)
                + " to pass over it, or "
                + option("accept", time)
                + " if it is right"
                + where()));
  }

  /** The next step for a snapshot that looks broken. */
  public String skipOrAccept(Time time) {
    return (context.definition().database() == null
            ? option("skip", time) + " if the extract is broken, or "
            : "correct the source, or give ")
        + option("accept", time)
        + " if it is right"
        + where();
  }

  /** A file without rows does not say which PER value it belongs to. */
  public Problems refuseEmpty(Arrival.Delivered arrival) {
    return Problems.data(
        arrival.source() + " has no rows, and so belongs to no PER value",
        "move the file away, or " + option("skip", arrival.time()));
  }

  /** Refuses files that differ from those loaded for their time, for a run without --replace. */
  public Problems refuseReplacing(
      Arrival.Delivered arrival, List<FileFingerprint> loaded, long keysThatDiffer) {
    List<String> elsewhere =
        new ArrayList<>(loaded.stream().map(FileFingerprint::path).distinct().toList());
    elsewhere.removeAll(arrival.files().stream().map(FileFingerprint::path).collect(toSet()));
    String superseding =
        elsewhere.isEmpty()
            ? ""
            : " of all that came for that time (it supersedes "
                + Words.some(elsewhere)
                + "; if it is one more part, give every earlier part as a PATH too)";
    return Problems.data(
        "%s differs in %s from the one that %s has loaded"
            .formatted(arrival.source(), Words.count(keysThatDiffer, "key"), context.name()),
        (context.optionSyntax() == OptionSyntax.COMMAND_LINE
                ? ""
                : "varve track " + context.name() + " ")
            + "--replace if it is a correction"
            + superseding
            + ", or "
            + option("skip", arrival.time())
            + " to keep what is loaded");
  }

  /** Each time that the command skips, accepts or expects must exist. */
  public Problems checkTimes(Ledger ledger, Set<Time> arriving) {
    RunOptions options = context.runOptions();
    if (options.expected().isEmpty()
        && options.skipped().isEmpty()
        && options.accepted().isEmpty()) {
      return Problems.NONE;
    }
    Set<Time> present = new HashSet<>(arriving);
    ledger.snapshots().forEach(snapshot -> present.add(snapshot.time()));
    Set<Time> passed = new HashSet<>();
    ledger.withdrawnSlots().forEach(slot -> passed.add(slot.time()));
    for (Passed file : ledger.passed()) {
      if (file.time() != null && file.standing() != Standing.SUPERSEDED) {
        (file.standing() == Standing.LOADED ? present : passed).add(file.time());
      }
    }
    List<Problems> found = new ArrayList<>();
    for (Time time : context.runOptions().expected()) {
      if (!present.contains(time)
          && ledger.events().stream().noneMatch(run -> run.last().compareTo(time) >= 0)) {
        found.add(
            Problems.data(
                "the snapshot of " + time + " has not come for " + context.name(),
                "run again when it is there"));
      }
    }
    for (Time time : context.runOptions().skipped()) {
      if (present.contains(time) && !passed.contains(time)) {
        found.add(
            Problems.usage(
                "the snapshot of " + time + " is loaded already, so it cannot be skipped",
                "ALTER HISTORY "
                    + context.name()
                    + " RETRACT "
                    + PerValues.sql(time)
                    + ", or deliver a corrected file with --replace"));
      }
    }
    Stream.concat(context.runOptions().skipped().stream(), context.runOptions().accepted().stream())
        .filter(time -> !present.contains(time) && !passed.contains(time))
        .forEach(
            time ->
                found.add(
                    Problems.usage(
                        "there is no snapshot of " + time + " to skip or accept",
                        present.isEmpty()
                            ? "SHOW SNAPSHOTS " + context.name() + " lists the times"
                            : "the latest are "
                                + Words.some(new TreeSet<>(present).descendingSet()))));
    return Problems.all(found);
  }

  /** As {@link #checkTimes}, for the events of a table, once the skipped ones are withdrawn. */
  public Problems checkEventTimes(Ledger ledger) {
    return checkWithdrawn(
            ledger,
            context.runOptions().skipped(),
            "there is no new event of %s to skip",
            "check the time; RETRACT withdraws one that is loaded")
        .and(
            checkWithdrawn(
                ledger,
                context.runOptions().accepted(),
                "there is no skipped or retracted event of %s to accept",
                "check the time; other events need no accepting"));
  }

  private static Problems checkWithdrawn(Ledger ledger, Set<Time> times, String fact, String next) {
    return Problems.ofEach(
        times,
        time ->
            ledger.withdrawnSlots().stream().anyMatch(slot -> slot.time().equals(time))
                ? Problems.NONE
                : Problems.usage(fact.formatted(time), next));
  }

  /** Writes an option with a time. The time has no space, so that it is one word of a command. */
  public String option(String key, Time time) {
    return context.optionSyntax().of(key, time.toString().replace(' ', 'T'));
  }

  /** Says where the options go, unless the history is managed from the command line. */
  public String where() {
    return context.optionSyntax() == OptionSyntax.COMMAND_LINE
        ? ""
        : ", in OPTIONS or " + context.command(List.of("…"));
  }
}
