package io.varve.catalog;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.sql.syntax.Statement;
import io.varve.storage.FileInfo;
import io.varve.storage.InParallel;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Names to tables. There is nothing to it but the folders. */
public final class Catalog {
  /** The table that lists each refresh. */
  public static final String BATCHES = "varve_batches";

  private static final int MOST_PARTS = 4;
  private static final String PART = "[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}_-]{0,127}";
  private static final Pattern NAME = Pattern.compile(PART + "(\\." + PART + ")?");

  private final Location lake;
  private final Function<Location, Storage> storages;

  /** Whether the maps below keep what has been looked up. */
  private final boolean remembers;

  private boolean deploying;

  private final Map<Location, DeltaTable> tables = new HashMap<>();
  private final Map<Location, List<FileInfo>> listings = new HashMap<>();
  private final Map<Location, List<Location>> subfolders = new HashMap<>();
  private final Map<Location, Optional<Location>> links = new HashMap<>();

  public Catalog(Location lake) {
    this(lake, Storage::of);
  }

  /** Takes the way to reach the lake's own folders, which may have settings of its own. */
  public Catalog(Location lake, Function<Location, Storage> storages) {
    this(lake, storages, false);
    storages.apply(lake).requireAtomicPut(lake);
    if (lookUp(lake).filter(found -> !found.isFolder()).isPresent()) {
      throw VarveException.usage("the lake " + lake + " is a file", "give --lake a folder");
    }
  }

  private Catalog(Location lake, Function<Location, Storage> storages, boolean remembers) {
    this.lake = lake;
    this.storages = storages;
    this.remembers = remembers;
  }

  /**
   * The catalog for one run, by one thread. It lists each folder and log once, and sees later
   * changes to a table only after it has taken that table's lease or committed to it.
   */
  public Catalog forOneRun() {
    return remembers ? this : copy(true, deploying);
  }

  /**
   * The catalog for definitions that were checked as a whole, so that one may break a reader which
   * is about to be replaced.
   */
  public Catalog forDeployment() {
    return copy(remembers, true);
  }

  public boolean isDeploying() {
    return deploying;
  }

  private Catalog copy(boolean forOneRun, boolean forDeployment) {
    Catalog copy = new Catalog(lake, storages, forOneRun);
    copy.deploying = forDeployment;
    return copy;
  }

  private <T> T remembered(Map<Location, T> known, Location key, Function<Location, T> look) {
    return remembers ? known.computeIfAbsent(key, look) : look.apply(key);
  }

  private Optional<FileInfo> lookUp(Location location) {
    return storages.apply(location).lookUp(location);
  }

  private DeltaTable at(Location folder) {
    return remembered(tables, folder, unused -> new DeltaTable(folder, storages.apply(folder)));
  }

  private Optional<Location> linkTarget(DeltaTable table) {
    return table.existedWhenListed()
        ? Optional.empty()
        : remembered(links, table.folder(), folder -> Links.target(storages.apply(folder), folder));
  }

  /** Refuses work on the whole lake if there is none, so that a mistyped path is no success. */
  public Catalog existing() {
    if (folders(lake).isEmpty() && lookUp(lake).isEmpty()) {
      throw VarveException.usage(
          "there is no lake at " + lake, "check --lake; a lake is made with its first table");
    }
    return this;
  }

  public Location location() {
    return lake;
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** A file in the lake's own folder. */
  public SmallFile file(String name) {
    return new SmallFile(storages.apply(lake), lake.resolve(name));
  }

  /**
   * Whether the lake's own folder has this file. It takes no call beyond the listing that a run
   * makes anyway.
   */
  public boolean hasFile(String name) {
    return list(lake).stream().anyMatch(file -> file.name().equals(name));
  }

  public boolean isEmpty(Location folder) {
    return list(folder).isEmpty() && lookUp(folder).filter(found -> !found.isFolder()).isEmpty();
  }

  /** The folders that are no tables, in order. */
  public List<String> schemas() {
    return folders(lake).stream()
        .filter(folder -> !isTaken(at(folder)) && !at(folder).isHalfDropped())
        .map(Catalog::nameOf)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * A name without the parts before its schema. Unless the lake has schemas of those names, {@code
   * default} and {@code LIVE} stand for its own folder.
   */
  public String local(String written) {
    List<String> parts = List.of(written.split("\\.", -1));
    if (parts.size() < 2 || parts.size() > MOST_PARTS) {
      return written;
    }
    String schema = parts.get(parts.size() - 2);
    String table = parts.get(parts.size() - 1);
    boolean root =
        (schema.equalsIgnoreCase(Statement.ROOT_SCHEMA) || schema.equalsIgnoreCase("live"))
            && !schemas().contains(schema.toLowerCase(Locale.ROOT));
    return root ? table : schema + "." + table;
  }

  /** A name as it is stored and reported. */
  public static String canonical(String name) {
    if (!NAME.matcher(name).matches()) {
      throw VarveException.usage(
          "'" + name + "' cannot be a table's name",
          "use name or schema.name: up to 128 letters, digits, _ and -, starting with a letter or digit");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  /** The place of a table, which need not exist. */
  public DeltaTable table(String name) {
    Location folder = lake;
    for (String part : canonical(name).split("\\.", -1)) {
      if (!folder.equals(lake) && isTaken(at(folder))) {
        throw VarveException.usage(
            name + " would lie inside the table " + folder.name(), "choose another schema");
      }
      folder = child(folder, part);
    }
    return at(folder);
  }

  /** The name of every table, in order. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Location folder : withLogsListed(folders(lake))) {
      if (isTaken(at(folder))) {
        names.add(nameOf(folder));
      } else {
        withLogsListed(folders(folder)).stream()
            .filter(inner -> isTaken(at(inner)))
            .forEach(inner -> names.add(nameOf(folder) + "." + nameOf(inner)));
      }
    }
    return names.stream().filter(NAME.asMatchPredicate()).distinct().sorted().toList();
  }

  /**
   * In a bucket, a run opens the logs of many tables side by side rather than one after another.
   */
  private List<Location> withLogsListed(List<Location> folders) {
    if (remembers && storages.apply(lake).isObjectStore()) {
      try {
        InParallel.map(
            folders.stream().map(this::at).filter(table -> !table.wasListed()).toList(),
            table -> table.log().readNewest());
      } catch (IOException | VarveException ignored) {
        // Whoever needs that table meets the failure again.
      }
    }
    return folders;
  }

  /** The latest version of a table that must exist. */
  public TableVersion latest(String name) {
    return readable(name).latestWhenListed().orElseThrow(() -> unknown(name));
  }

  /** Whether there is a table or a link of this name. */
  public boolean has(String name) {
    return NAME.matcher(name).matches() && isTaken(table(name));
  }

  public boolean isLink(String name) {
    return linkTarget(table(name)).isPresent();
  }

  /** A table that must exist, or the one that it links to. */
  public DeltaTable readable(String name) {
    DeltaTable own = table(name);
    if (own.existedWhenListed()) {
      return own;
    }
    Location target = linkTarget(own).orElseThrow(() -> unknown(name));
    return Links.require(name, remembered(tables, target, DeltaTable::at));
  }

  private Location schema(String name) {
    DeltaTable place = table(name);
    if (name.contains(".") || isTaken(place)) {
      throw VarveException.usage(
          name + " cannot be a schema", "give a name without a dot that no table has");
    }
    return place.folder();
  }

  /** Whether a schema exists. It refuses a name that cannot be a schema's. */
  public boolean hasSchema(String name) {
    Location folder = schema(name);
    return lookUp(folder).filter(FileInfo::isFolder).isPresent() && !at(folder).isHalfDropped();
  }

  /** Makes a schema's folder, if there is none. */
  public void createSchema(String name) {
    Location folder = schema(name);
    finishDrop(at(folder));
    try {
      storages.apply(folder).createFolder(folder);
    } catch (IOException e) {
      throw VarveException.retry("cannot make " + folder + ": " + e, e);
    }
  }

  /** Makes a name lead to a Delta table elsewhere. Call it under the name's lease. */
  public void createLink(String name, Location target) {
    DeltaTable own = table(name);
    Links.require(name, DeltaTable.at(target));
    own.finishDrop();
    Links.create(storages.apply(own.folder()), own.folder(), target);
    links.remove(own.folder());
  }

  /** Deletes what is left of a table of this name, if a drop of it was interrupted. */
  public void finishDrop(String name) {
    if (NAME.matcher(name).matches()) {
      finishDrop(table(name));
    }
  }

  private static void finishDrop(DeltaTable table) {
    if (table.isHalfDropped()) {
      try (Lease lease = table.lease()) {
        table.finishDrop();
      }
    }
  }

  /** The place for a new table: not a schema's. */
  public DeltaTable place(String name) {
    if (new PlainViews(this).find(canonical(name)).isPresent()) {
      throw VarveException.usage(
          name + " is a plain view", "choose another name, or DROP VIEW " + name);
    }
    return placeOfAny(name);
  }

  /** The same for a plain view, which may replace another. */
  public DeltaTable placeOfAny(String name) {
    if (canonical(name).equals(BATCHES)) {
      throw VarveException.usage(
          "Varve keeps the table " + BATCHES + " itself", "choose another name");
    }
    String inside = canonical(name) + ".";
    if (names().stream().anyMatch(other -> other.startsWith(inside))) {
      throw VarveException.usage(name + " is a schema, with tables in it", "choose another name");
    }
    DeltaTable table = table(name);
    if (name.contains(".")) {
      // A folder can become a schema's only when a table that was dropped there is gone.
      finishDrop(at(table.folder().parent()));
    }
    return table;
  }

  private boolean isTaken(DeltaTable table) {
    Location folder = table.folder();
    // Until a run has looked at a table, the listing of its parent says whether there can be one.
    return !(remembers && !table.wasListed() && !folders(folder.parent()).contains(folder))
        && (table.existedWhenListed() || linkTarget(table).isPresent());
  }

  /** A link is a plain table, whatever it leads to. */
  public TableKind role(String name) {
    return isLink(name) ? TableKind.TABLE : TableKind.of(latest(name));
  }

  /** Empty if the table's log is damaged. */
  public Optional<TableKind> roleUnlessDamaged(String name) {
    try {
      return Optional.of(role(name));
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private VarveException unknown(String name) {
    if (new PlainViews(this).find(name).isPresent()) {
      return VarveException.usage(
          name + " is a plain view, which holds no rows",
          "name a table, or make it a MATERIALIZED VIEW");
    }
    List<String> names = names();
    return VarveException.usage(
        "there is no " + name + " in the lake " + lake,
        names.isEmpty()
            ? "check --lake, or create it: varve track " + name + " PATH --key COLUMNS"
            : "it has " + String.join(", ", names));
  }

  /** Another tool may have made the folder in another letter case. */
  private Location child(Location parent, String name) {
    Location own = parent.resolve(name);
    // Without a listing to reuse, one look at the usual name is cheaper than a listing.
    if (!remembers && lookUp(own).isPresent()) {
      return own;
    }
    List<Location> folders = folders(parent);
    return folders.contains(own)
        ? own
        : folders.stream().filter(folder -> nameOf(folder).equals(name)).findFirst().orElse(own);
  }

  private static String nameOf(Location folder) {
    return folder.name().toLowerCase(Locale.ROOT);
  }

  /** The folders whose names could be those of tables or schemas, in order. */
  private List<Location> folders(Location parent) {
    return remembered(subfolders, parent, this::listFolders);
  }

  private List<Location> listFolders(Location parent) {
    return list(parent).stream()
        .filter(file -> NAME.matcher(file.name()).matches() && file.isFolder())
        .map(FileInfo::location)
        .sorted()
        .toList();
  }

  List<FileInfo> list(Location parent) {
    return remembered(listings, parent, this::listNow);
  }

  private List<FileInfo> listNow(Location parent) {
    try {
      return storages.apply(parent).list(parent);
    } catch (IOException e) {
      if (e instanceof AccessDeniedException && !parent.equals(lake)) {
        return List.of();
      }
      throw VarveException.retry("cannot list " + parent + ": " + e, e);
    }
  }
}
