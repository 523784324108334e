package io.varve.history.source;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.files.records.Header;
import io.varve.history.definition.Definition;
import io.varve.history.run.RunContext;
import io.varve.history.state.SourcePosition;
import io.varve.history.validate.SourceSchema;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import io.varve.table.format.Features;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The version of a history's source table that one run reads, with columns as the history names
 * them.
 */
public final class PinnedTable {
  private final RunContext context;
  private final String name;
  private final TableVersion table;
  private final boolean continues;
  private @Nullable SourceSchema sourceSchema;

  public PinnedTable(RunContext context, String name, TableVersion table) {
    this.context = context;
    this.name = name;
    this.table = table;
    SourcePosition position = context.ledger().position();
    continues = position != null && position.id().equals(table.id());
  }

  static PinnedTable pin(RunContext context, String name, PinnedVersions pins, boolean redefined) {
    Definition definition = context.definition();
    for (String source : definition.sources()) {
      if (pins.find(source, OptionalLong.empty()).isEmpty()) {
        throw VarveException.usage(
            context.name() + " reads " + source + ", which is gone",
            "make "
                + source
                + " again, or name another source with CREATE OR REPLACE HISTORY "
                + context.name()
                + "; the history is kept");
      }
    }
    TableVersion table = pins.get(name);
    SourcePosition position = context.ledger().position();
    // A loader writes its rows before it says that they are complete, so they are read after that.
    if (!definition.controls().isEmpty()
        || (position != null && table.version() < position.version())) {
      table = table.table().latest().orElse(table);
    }
    if (position != null && !position.id().equals(table.id()) && !redefined) {
      throw VarveException.data(
          name + " was dropped and made again, so " + context.name() + " cannot tell what changed",
          "if it is the right table, run the statement of SHOW CREATE HISTORY "
              + context.name()
              + " with CREATE OR REPLACE; the history is kept");
    } else if (position != null
        && position.id().equals(table.id())
        && table.version() < position.version()) {
      throw VarveException.data(
          "%s has read version %d of %s, whose log now ends at %d"
              .formatted(context.name(), position.version(), name, table.version()),
          "put back the newer copy of " + name);
    }
    String through = context.runOptions().through();
    return new PinnedTable(
        context,
        name,
        through == null || definition.loading().version() != null
            ? table
            : through(table, through, position));
  }

  /** Without a VERSION column, versions are the table's commits. */
  private static TableVersion through(
      TableVersion latest, String given, @Nullable SourcePosition position) {
    if (!given.matches("\\d{1,18}") || Long.parseLong(given) > latest.version()) {
      throw VarveException.usage(
          "THROUGH " + given + " is not a version of the source, whose versions are its commits",
          "give a number up to " + latest.version());
    }
    return latest
        .table()
        .at(Math.max(Long.parseLong(given), position == null ? 0 : position.version()));
  }

  public String name() {
    return name;
  }

  TableVersion table() {
    return table;
  }

  /** How far this table has been read, unless it never was. */
  Optional<SourcePosition> position() {
    return continues ? Optional.ofNullable(context.ledger().position()) : Optional.empty();
  }

  /** Says that the table has versions which the history has not read, if it has. */
  Optional<String> news() {
    return position().filter(at -> at.version() == table.version()).isPresent()
        ? Optional.empty()
        : Optional.of(name + " changed");
  }

  public SourceSchema sourceSchema() {
    if (sourceSchema == null) {
      sourceSchema = checkedSchema();
    }
    return sourceSchema;
  }

  private SourceSchema checkedSchema() {
    Features.requireWholeRows(name, table.metadata(), context.definition().loading().unread());
    List<Column> columns = named(Plan.empty(table.columns())).columns();
    List<String> names = new Scope(columns, 0).names();
    for (String required : context.definition().required()) {
      if (!names.contains(required)) {
        throw VarveException.usage(
            name + " has no column " + required + ", which " + context.name() + " needs",
            "it has " + String.join(", ", names));
      }
    }
    if (Set.copyOf(names).size() < names.size()) {
      throw VarveException.usage(
          "after renaming, two columns of " + name + " have one name", "check the option rename");
    }
    return new SourceSchema(
        name,
        columns.stream()
            .map(column -> new Header(column.name(), Optional.of(column.type())))
            .toList());
  }

  public Plan rows() {
    return named(table.scan());
  }

  /** The rows whose value in a column, by the history's name for it, is at least this. */
  Plan rowsFrom(String column, Expr.Literal lowest) {
    Scope stored = new Scope(table.columns(), 0);
    String own =
        stored.names().stream()
            .filter(each -> nameOf(each).equals(column))
            .findFirst()
            .orElseThrow();
    return named(table.scan(lowest.atMost(VersionWindow.typed(stored.ref(own), lowest.type()))));
  }

  /**
   * Gives rows of any version of the table the history's column names. Further columns are kept.
   */
  Plan named(Plan rows) {
    Set<String> unread = context.definition().loading().unread();
    return rows.project(
        rows.scope().named().stream()
            .filter(
                column ->
                    !unread.contains(column.name()) && !unread.contains(nameOf(column.name())))
            .map(column -> column.value().as(nameOf(column.name())))
            .toList());
  }

  private String nameOf(String column) {
    String name = context.definition().loading().renames().getOrDefault(column, column);
    return Stream.concat(context.definition().required().stream(), context.columns().stream())
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElse(name);
  }

  Weighted rowsOf(Changes.Available change) {
    return new Weighted(named(change.rows().plan()));
  }

  /** The position that is reached once this version has been read. */
  SourcePosition reached(
      SourcePosition.@Nullable Counter counter, SourcePosition.@Nullable Clock clock) {
    return new SourcePosition(
        table.id(), table.version(), counter, clock, context.readOtherwise().orElse(null));
  }

  /** The change since the last run, if there was one and that can still be read. */
  Optional<Changes.Available> unreadChange() {
    return position().flatMap(at -> available(Changes.since(at.version(), table)));
  }

  /** The change of one commit, if it can still be read. */
  Optional<Changes.Available> changeOf(long version) {
    Optional<TableVersion> after =
        version == table.version() ? Optional.of(table) : table.table().findWhenListed(version);
    return after.flatMap(found -> available(Changes.since(version - 1, found)));
  }

  private static Optional<Changes.Available> available(Changes changes) {
    return changes instanceof Changes.Available found ? Optional.of(found) : Optional.empty();
  }

  /** The rows of a change that have a positive weight, or else a negative one, each once. */
  static Plan side(Weighted change, boolean added) {
    Expr zero = Expr.of(0);
    return change
        .filter(added ? zero.lessThan(change.weight()) : change.weight().lessThan(zero))
        .withoutWeights();
  }
}
