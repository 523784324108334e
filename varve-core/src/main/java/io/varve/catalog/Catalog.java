package io.varve.catalog;

import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names to tables. There is nothing to it but the folders. */
public final class Catalog {
  /** The table that lists each refresh. */
  public static final String BATCHES = "varve_batches";

  private static final String PART = "[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}_-]{0,127}";
  private static final Pattern NAME = Pattern.compile(PART + "(\\." + PART + ")?");

  private final Path lake;

  public Catalog(Path lake) {
    this.lake = lake.toAbsolutePath().normalize();
    Storage.of(this.lake).requireAtomicPut(this.lake);
    if (Files.exists(lake) && !Files.isDirectory(lake)) {
      throw VarveException.usage("the lake " + lake + " is a file", "give --lake a folder");
    }
  }

  /** Refuses work on the whole lake if there is none, so that a mistyped path is no success. */
  public Catalog existing() {
    if (!Files.exists(lake)) {
      throw VarveException.usage(
          "there is no lake at " + lake, "check --lake; a lake is made with its first table");
    }
    return this;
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
    Path folder = lake;
    for (String part : canonical(name).split("\\.", -1)) {
      if (!folder.equals(lake) && isTaken(folder)) {
        throw VarveException.usage(
            name + " would lie inside the table " + folder.getFileName(), "choose another schema");
      }
      folder = child(folder, part);
    }
    return DeltaTable.at(folder);
  }

  /** The name of every table, in order. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Path folder : folders(lake)) {
      if (isTaken(folder)) {
        names.add(nameOf(folder));
      } else {
        folders(folder).stream()
            .filter(Catalog::isTaken)
            .forEach(inner -> names.add(nameOf(folder) + "." + nameOf(inner)));
      }
    }
    return names.stream().filter(NAME.asMatchPredicate()).distinct().sorted().toList();
  }

  /** The latest version of a table that must exist. */
  public TableVersion latest(String name) {
    return readable(name).latest().orElseThrow(() -> unknown(name));
  }

  /** Whether there is a table or a link of this name. */
  public boolean has(String name) {
    return NAME.matcher(name).matches() && isTaken(table(name).folder());
  }

  public boolean isLink(String name) {
    return Links.target(table(name).folder()).isPresent();
  }

  /** A table that must exist, or the one that it links to. */
  public DeltaTable readable(String name) {
    if (!has(canonical(name))) {
      throw unknown(name);
    }
    DeltaTable own = table(name);
    return Links.target(own.folder()).map(target -> Links.follow(name, target)).orElse(own);
  }

  /** The folder of a schema, which need not exist. */
  public Path schema(String name) {
    Path folder = table(name).folder();
    if (name.contains(".") || isTaken(folder)) {
      throw VarveException.usage(
          name + " cannot be a schema", "give a name without a dot that no table has");
    }
    return folder;
  }

  /** The place for a new table: not a schema's. */
  public DeltaTable place(String name) {
    if (canonical(name).equals(BATCHES)) {
      throw VarveException.usage(
          "Varve keeps the table " + BATCHES + " itself", "choose another name");
    }
    String inside = canonical(name) + ".";
    if (names().stream().anyMatch(other -> other.startsWith(inside))) {
      throw VarveException.usage(name + " is a schema, with tables in it", "choose another name");
    }
    return table(name);
  }

  private static boolean isTaken(Path folder) {
    return DeltaTable.at(folder).exists() || Links.target(folder).isPresent();
  }

  /** A link is a plain table, whatever it leads to. */
  public Role role(String name) {
    return isLink(name) ? Role.TABLE : Role.of(latest(name));
  }

  /** Empty if the table's log is damaged. */
  public Optional<Role> roleUnlessDamaged(String name) {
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
    List<String> names = names();
    return VarveException.usage(
        "there is no " + name + " in the lake " + lake,
        names.isEmpty()
            ? "check --lake, or create it: varve track " + name + " PATH --key COLUMNS"
            : "it has " + String.join(", ", names));
  }

  /** Another tool may have made the folder in another letter case. */
  private static Path child(Path parent, String name) {
    Path own = parent.resolve(name);
    return Files.exists(own)
        ? own
        : folders(parent).stream()
            .filter(folder -> nameOf(folder).equals(name))
            .findFirst()
            .orElse(own);
  }

  private static String nameOf(Path folder) {
    return folder.getFileName().toString().toLowerCase(Locale.ROOT);
  }

  private static List<Path> folders(Path parent) {
    if (!Files.isDirectory(parent)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(parent)) {
      return children.filter(Files::isDirectory).filter(Files::isReadable).sorted().toList();
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + parent + ": " + e, e);
    }
  }
}
