package io.varve.cli;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "track",
    description = "Turn snapshot files into history, or add those that are new.",
    footer = {
      "%nExamples:",
      "  varve track loans extracts/ --key loan_id --type 'balance=DECIMAL(18,2)'",
      "  varve track loans"
    },
    modelTransformer = TrackVerb.HistoryOptions.class)
@SuppressWarnings("NullAway.Init")
final class TrackVerb implements Verb {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "NAME", description = "The history.")
  private String name;

  @Parameters(
      index = "1..*",
      paramLabel = "PATH",
      description = "Files, folders or globs, or the jdbc: URL of a database. They are remembered.")
  private String[] paths = {};

  @Option(
      names = "--forget",
      paramLabel = "PATH",
      description = "Stop following this file or folder. What it delivered stays.")
  private String[] forget = {};

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COL",
      description = "The columns that tell rows apart.")
  private String[] key = {};

  @Option(names = "--events", description = "The files hold events: a key's absence says nothing.")
  private boolean events;

  @Option(
      names = "--per",
      split = ",",
      paramLabel = "COL",
      description = "Each value of these columns delivers its own snapshots.")
  private String[] per = {};

  @Option(
      names = "--delete-when",
      paramLabel = "CONDITION",
      description = "A row for which this SQL condition is true deletes its key.")
  private Optional<String> deleteWhen = Optional.empty();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "With a jdbc: URL for PATH, the table to read.")
  private Optional<String> table = Optional.empty();

  @Option(
      names = "--query",
      paramLabel = "SQL",
      description = "With a jdbc: URL for PATH, the query to read.")
  private Optional<String> query = Optional.empty();

  @Option(
      names = "--as-of-column",
      paramLabel = "COL",
      description = "The column that holds each row's time.")
  private Optional<String> asOfColumn = Optional.empty();

  @Option(
      names = "--precedence",
      split = ",",
      paramLabel = "'COL [ASC]'",
      description =
          "Among rows of one key and time, the highest wins (ASC: the lowest), by each column in turn. _line is the line in the file.")
  private String[] precedence = {};

  @Option(
      names = "--compare",
      split = ",",
      paramLabel = "COL",
      description = "Only these columns make a new version.")
  private String[] compare = {};

  @Option(
      names = "--compare-except",
      split = ",",
      paramLabel = "COL",
      description = "All columns but these make a new version.")
  private String[] compareExcept = {};

  @Option(
      names = "--type",
      paramLabel = "COL=TYPE",
      description = "A column's type (default: text, or what Parquet says).")
  private Map<String, String> types = new LinkedHashMap<>();

  @Option(
      names = "--rename",
      paramLabel = "OLD=NEW",
      description = "Read header OLD as column NEW.")
  private Map<String, String> renames = new LinkedHashMap<>();

  @Option(
      names = "--ignore",
      split = ",",
      paramLabel = "COL",
      description = "Leave these columns out altogether.")
  private String[] ignore = {};

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "TIME",
      description = "Pass over that snapshot, as it is now.")
  private List<Time> skip = new ArrayList<>();

  @Option(
      names = "--accept",
      split = ",",
      paramLabel = "TIME",
      description = "Admit that snapshot, although a guard would refuse it.")
  private List<Time> accept = new ArrayList<>();

  @Option(
      names = "--expect",
      paramLabel = "TIME",
      description = "Exit 1 if that snapshot has not come.")
  private List<Time> expect = new ArrayList<>();

  @Option(names = "--once", description = "Read these paths now, and do not remember them.")
  private boolean once;

  @Option(names = "--replace", description = "Let new files supersede snapshots that are loaded.")
  private boolean replace;

  @Option(names = "--dry-run", description = "Check everything, and write nothing.")
  private boolean dryRun;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    RefreshReport.print(List.of(lake.track(track())), dryRun, output);
    return 0;
  }

  private Track track() {
    Track track = Track.of(name).key(key).per(per).ignore(ignore);
    if (table.isEmpty() && query.isEmpty()) {
      Stream.of(paths).map(Location::of).forEach(track::from);
    } else if (paths.length != 1 || (table.isPresent() && query.isPresent())) {
      throw VarveException.usage(
          "a database needs one URL, and either --table or --query",
          "varve track "
              + name
              + " jdbc:postgresql://HOST/DB?user=USER --table NAME --key COLUMNS");
    }
    table.ifPresent(given -> track.fromTable(paths[0], given));
    query.ifPresent(given -> track.fromQuery(paths[0], given));
    Stream.of(forget).map(Location::of).forEach(track::forget);
    if (events) {
      track.events();
    }
    deleteWhen.ifPresent(track::deleteWhen);

    asOfColumn.ifPresent(track::asOfColumn);
    Stream.of(precedence).forEach(given -> precedence(given.strip(), track));
    if (compare.length > 0 && compareExcept.length > 0) {
      throw VarveException.usage(
          "both --compare and --compare-except were given", "give one of them");
    } else if (compare.length > 0) {
      track.compare(compare);
    } else if (compareExcept.length > 0) {
      track.compareExcept(compareExcept);
    }
    types.forEach((column, type) -> track.type(column, Type.parse(type)));
    renames.forEach(track::rename);
    skip.forEach(track::skip);
    accept.forEach(track::accept);
    expect.forEach(track::expect);
    for (io.varve.Option option : io.varve.Option.values()) {
      spec.findOption(option.flag()).stringValues().forEach(value -> track.option(option, value));
    }
    if (once) {
      track.once();
    }
    if (replace) {
      track.replace();
    }
    return dryRun ? track.dryRun() : track;
  }

  private static void precedence(String given, Track track) {
    String column = given.replaceFirst("(?i) +(ASC|DESC)$", "");
    if (given.toUpperCase(Locale.ROOT).endsWith(" ASC")) {
      track.thenPrecedenceAscending(column);
    } else {
      track.thenPrecedence(column);
    }
  }

  /** Gives each of the API's options its flag. */
  static final class HistoryOptions implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      for (io.varve.Option option : io.varve.Option.values()) {
        spec.addOption(
            OptionSpec.builder(option.flag())
                .type(option.isRepeatable() ? String[].class : String.class)
                .paramLabel(option.accepts())
                .description(option.description())
                .build());
      }
      return spec;
    }
  }
}
