package io.varve;

import io.varve.files.options.Exclusions;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.OptionSyntax;
import io.varve.history.DefinitionChange;
import io.varve.history.Request;
import io.varve.history.definition.RunOptions;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Compare;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.storage.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to load into a history, and how. The first use of a name needs paths and a key; later ones
 * need only the name, because everything else but {@link #asOf}, {@link #replace}, {@link #expect}
 * and {@link #dryRun} is remembered. Columns may be named as in a file's header or as in the table.
 */
public final class Track {
  private final String name;
  private @Nullable Database database;
  private final List<Location> paths = new ArrayList<>();
  private final List<Location> forgotten = new ArrayList<>();
  private final List<String> key = new ArrayList<>();
  private final Map<String, Type> types = new LinkedHashMap<>();
  private final Map<String, String> renames = new LinkedHashMap<>();
  private final List<String> ignored = new ArrayList<>();
  private final Map<Option, String> options = new EnumMap<>(Option.class);
  private final Set<Time> skipped = new TreeSet<>();
  private final Set<Time> accepted = new TreeSet<>();
  private final Set<Time> expected = new TreeSet<>();
  private final List<String> per = new ArrayList<>();
  private HistoryClauses.@Nullable Kind kind;
  private @Nullable String deleteWhen;
  private @Nullable String asOfColumn;
  private @Nullable Precedence precedence;
  private @Nullable Compare compare;
  private @Nullable Time asOf;
  private boolean once;
  private boolean replace;
  private boolean dryRun;

  private Track(String name) {
    this.name = name;
  }

  /** A request for the history of this name. */
  public static Track of(String name) {
    return new Track(name);
  }

  /** Adds files, or folders to search at any depth. */
  public Track from(Path... paths) {
    Stream.of(paths).map(Location::of).forEach(this::from);
    return this;
  }

  /** Adds a file or folder that need not be on a local disk. */
  public Track from(Location path) {
    paths.add(path);
    return this;
  }

  /** Stops following files or folders that were given before. What they delivered stays. */
  public Track forget(Path... paths) {
    Stream.of(paths).map(Location::of).forEach(this::forget);
    return this;
  }

  /** Stops following a file or folder that need not be on a local disk. */
  public Track forget(Location path) {
    forgotten.add(path);
    return this;
  }

  /** Passes over the files and folders whose names match one of these globs. */
  public Track exclude(String... globs) {
    for (String glob : globs) {
      options.merge(Option.EXCLUDE, glob, Exclusions::joined);
    }
    return this;
  }

  /** Adds columns to the key, which tells one row of a snapshot from another. */
  public Track key(String... columns) {
    key.addAll(List.of(columns));
    return this;
  }

  /** The files hold events rather than complete snapshots: a key's absence says nothing. */
  public Track events() {
    kind = HistoryClauses.Kind.EVENTS;
    return this;
  }

  /** Each value of these columns delivers its own snapshots, which are complete only within it. */
  public Track per(String... columns) {
    per.addAll(List.of(columns));
    return this;
  }

  /** A row for which this SQL condition is true deletes its key. */
  public Track deleteWhen(String condition) {
    deleteWhen = condition;
    return this;
  }

  /** The time of the one file given, whatever its name says. */
  public Track asOf(Time time) {
    asOf = time;
    return this;
  }

  /** The column that holds each row's time, so that a file may hold several snapshots. */
  public Track asOfColumn(String column) {
    asOfColumn = column;
    return this;
  }

  /**
   * Among rows of one key and time, the highest wins. {@code _line} is the row's line in its file.
   */
  public Track precedence(String column) {
    precedence = Precedence.after(null, column, false);
    return this;
  }

  /** As {@link #precedence}, but the lowest wins. */
  public Track precedenceAscending(String column) {
    precedence = Precedence.after(null, column, true);
    return this;
  }

  /** Where the precedence so far does not decide, the highest in this column wins. */
  public Track thenPrecedence(String column) {
    precedence = Precedence.after(precedence, column, false);
    return this;
  }

  /** As {@link #thenPrecedence}, but the lowest wins. */
  public Track thenPrecedenceAscending(String column) {
    precedence = Precedence.after(precedence, column, true);
    return this;
  }

  /** Only a change in these columns makes a new version. */
  public Track compare(String... columns) {
    compare = new Compare(false, List.of(columns));
    return this;
  }

  /** A change in any column but these makes a new version. */
  public Track compareExcept(String... columns) {
    compare = new Compare(true, List.of(columns));
    return this;
  }

  /** Gives a column a type. Cells convert exactly or are refused. */
  public Track type(String column, Type type) {
    types.put(column, type);
    return this;
  }

  /** Reads a header as the column of another name. */
  public Track rename(String header, String column) {
    renames.put(header, column);
    return this;
  }

  /** Leaves these columns out altogether. */
  public Track ignore(String... columns) {
    ignored.addAll(List.of(columns));
    return this;
  }

  /** Sets an option, with its value spelled as in {@link Option#accepts}. */
  public Track option(Option option, String value) {
    if (option == Option.AS_OF && !value.equalsIgnoreCase("modified")) {
      return asOf(Time.parse(value));
    }
    options.merge(option, value, (earlier, given) -> GivenOptions.combined(option, earlier, given));
    return this;
  }

  /** Passes over the files that now hold this time's snapshot. A corrected one is judged afresh. */
  public Track skip(Time time) {
    skipped.add(time);
    return this;
  }

  /** Admits this time's snapshot, although a guard would refuse it. */
  public Track accept(Time time) {
    accepted.add(time);
    return this;
  }

  /** Fails the run unless this time's snapshot has come. */
  public Track expect(Time time) {
    expected.add(time);
    return this;
  }

  /** Reads this request's paths now, and does not follow them afterwards. */
  public Track once() {
    once = true;
    return this;
  }

  /** Lets new files supersede snapshots that are loaded. */
  public Track replace() {
    replace = true;
    return this;
  }

  /** Checks everything, and writes nothing. */
  public Track dryRun() {
    dryRun = true;
    return this;
  }

  String name() {
    return name;
  }

  Request request() {
    return new Request(
        new DefinitionChange(
            new HistoryClauses(
                kind,
                null,
                key,
                asOfColumn,
                null,
                per,
                precedence,
                deleteWhen,
                compare,
                null,
                database),
            types,
            renames,
            ignored,
            options,
            forgotten,
            OptionSyntax.COMMAND_LINE,
            false,
            List.of()),
        new RunOptions(paths, once, asOf, skipped, accepted, expected, replace, null),
        dryRun ? Set.of(RefreshOption.DRY_RUN) : Set.of());
  }

  /**
   * Reads a table of a database, named as that database's SQL would. The URL must hold no password;
   * see {@link Option#PASSWORD_ENV}.
   */
  public Track fromTable(String jdbcUrl, String table) {
    database = new Database(jdbcUrl, table, null);
    return this;
  }

  /** The same for the result of a query. */
  public Track fromQuery(String jdbcUrl, String query) {
    database = new Database(jdbcUrl, null, query);
    return this;
  }
}
