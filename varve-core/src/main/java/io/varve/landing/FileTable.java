package io.varve.landing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.files.FileFingerprint;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.TableVersion;
import io.varve.table.format.StoredJson;
import io.varve.table.log.State;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A table from files, as one version stores it. Its last column says which file each row came from.
 */
public record FileTable(String name, TableVersion table, Source source, Taken taken) {
  public static final Column FILE = new Column("_file", Type.STRING);
  private static final String PROPERTY = "varve.fromFiles";

  /**
   * Where the rows come from. Like {@link Taken} it is stored as JSON, so the names of its
   * components are part of the stored format.
   *
   * @param path absolute
   */
  public record Source(String path, CopyOptions options) {}

  /**
   * The state document.
   *
   * @param files by their value of {@link #FILE}
   * @param takenBack those whose rows were deleted, and stay out until the file changes
   */
  public record Taken(Map<String, FileFingerprint> files, Set<String> takenBack) {
    static final Taken NOTHING = new Taken(Map.of(), Set.of());

    State state() {
      return new State(
          StoredJson.write(new Taken(new TreeMap<>(files), new TreeSet<>(takenBack))), List.of());
    }
  }

  public static boolean is(TableVersion table) {
    return table.properties().containsKey(PROPERTY);
  }

  public static FileTable of(String name, TableVersion table) {
    return new FileTable(
        name,
        table,
        StoredJson.read(requireNonNull(table.properties().get(PROPERTY)), Source.class, name),
        StoredJson.read(table.state().document(), Taken.class, name));
  }

  /** Makes it a table from files, or with no source a plain one. */
  public static void record(Optional<Source> source, Transaction commit) {
    source.ifPresentOrElse(
        given -> commit.setProperty(PROPERTY, StoredJson.write(given)),
        () -> commit.removeProperty(PROPERTY));
  }

  /** Without {@link #FILE}. */
  public List<Column> columns() {
    return table.columns().subList(0, table.columns().size() - 1);
  }

  /** Some values of {@link #FILE}, as rows. */
  public static Plan names(Collection<String> files) {
    return new Plan.Values(
        List.of(FILE), files.stream().map(file -> List.of(Expr.of(file))).toList());
  }

  public Plan rowsOf(Collection<String> files) {
    Expr file = new Scope(table.columns(), 0).ref(FILE.name());
    return files.isEmpty()
        ? Plan.empty(table.columns())
        : files.size() > 100
            ? table.scan().joinMatching(Plan.Join.Kind.SEMI, names(files), List.of(FILE.name()))
            : table.scan(
                Expr.any(files.stream().map(each -> file.equalTo(Expr.of(each))).toList()));
  }

  /** Removes the rows of some files, and returns how many those were. */
  public long takeBack(Collection<String> files, Session session, Transaction commit) {
    commit.setState(
        new Taken(
                taken.files(),
                Stream.concat(taken.takenBack().stream(), files.stream()).collect(toSet()))
            .state());
    commit.keepChangeIf(() -> true);
    return commit
        .apply(session, Weighted.of(rowsOf(files)).negate(), Layout.plain().removingStoredRows())
        .rowsRemoved();
  }
}
