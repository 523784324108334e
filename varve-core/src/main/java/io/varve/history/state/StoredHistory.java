package io.varve.history.state;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.HistoryShapes;
import io.varve.catalog.PinnedVersions;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.definition.SystemColumns;
import io.varve.plan.NestedTypes;
import io.varve.plan.Scope;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.CommitInfo;
import io.varve.table.format.StoredJson;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Delta version of a history: its definition, its ledger and its rows. */
public final class StoredHistory {
  private static final String DEFINITION = HistoryShapes.DEFINITION;
  private static final String PRECEDENCE = "varve.precedenceType";

  private final String name;
  private final TableVersion table;
  private final Definition definition;
  private @Nullable HistorySchema schema;
  private @Nullable Ledger ledger;

  private StoredHistory(String name, TableVersion table) {
    this.name = name;
    this.table = table;
    definition =
        StoredJson.read(table.properties().getOrDefault(DEFINITION, ""), Definition.class, name);
  }

  public static StoredHistory of(String name, TableVersion table) {
    if (TableKind.of(table) != TableKind.HISTORY) {
      throw VarveException.usage(
          name + " is not a history", "name a history; varve status lists them");
    }
    return new StoredHistory(name, table);
  }

  /** Puts a history's definition and progress into the commit that has its rows. */
  public static void record(
      Transaction commit,
      DeltaTable table,
      Definition definition,
      HistorySchema schema,
      Ledger ledger,
      Ledger stored) {
    commit.setKind(TableKind.HISTORY);
    commit.setProperty(DEFINITION, StoredJson.write(definition));
    if (schema.precedence() == null) {
      commit.removeProperty(PRECEDENCE);
    } else {
      commit.setProperty(PRECEDENCE, schema.precedence().toString());
    }
    commit.setState(new LedgerPages(table).write(ledger, stored, commit));
  }

  /**
   * Puts the new names of the tables that it reads into a commit. Doing it again changes nothing.
   *
   * @param through its THROUGH query with those names, if it has one
   */
  public void follow(UnaryOperator<String> names, String through, Transaction commit) {
    Definition next = definition.reading(names, through);
    SourcePosition position = ledger().position();
    record(
        commit,
        table.table(),
        next,
        schema(),
        ledger().withPosition(position == null ? null : position.reading(names)),
        ledger());
  }

  public String name() {
    return name;
  }

  public TableVersion table() {
    return table;
  }

  public Definition definition() {
    return definition;
  }

  public Layout layout() {
    return schema().layout();
  }

  /** Whether the source table is another than the one that this has read. */
  public boolean readsAnotherTable(PinnedVersions pins) {
    SourcePosition position = ledger().position();
    return position != null
        && definition
            .source()
            .table()
            .filter(source -> !pins.get(source).id().equals(position.id()))
            .isPresent();
  }

  /** Whether it is made from a table's commits, and has yet to read some that change rows. */
  public boolean awaitsCommits(PinnedVersions pins) {
    SourcePosition position = ledger().position();
    if (position == null || !(definition.source() instanceof SourceDefinition.Commits source)) {
      return false;
    }
    TableVersion now = pins.get(source.name());
    return LongStream.rangeClosed(position.version() + 1, now.version())
        .anyMatch(
            version -> now.table().facts(version).filter(CommitInfo::changesRows).isPresent());
  }

  /** The columns that the history would have after reading a source table with these columns. */
  public List<Column> columnsAfter(List<Column> source) {
    LoadSettings loading = definition.loading();
    Map<String, Column> data = new LinkedHashMap<>();
    schema().data().forEach(column -> data.put(column.name().toLowerCase(Locale.ROOT), column));
    for (Column column : source) {
      String name = loading.renames().getOrDefault(column.name(), column.name());
      if (loading.ignored().contains(column.name())
          || Stream.concat(loading.ignored().stream(), loading.controls().stream())
              .anyMatch(name::equalsIgnoreCase)) {
        continue;
      } else if (schema().systemColumns().names().stream().anyMatch(name::equalsIgnoreCase)) {
        throw VarveException.usage(name + " is one of its own columns", "choose another name");
      }
      data.merge(
          name.toLowerCase(Locale.ROOT),
          new Column(name, column.type()),
          (known, offered) ->
              definition.types().containsKey(known.name())
                  ? known
                  : new Column(known.name(), NestedTypes.merged(known.type(), offered.type())));
    }
    return Stream.concat(
            data.values().stream(), schema().systemColumns().columns(schema().timeType()).stream())
        .toList();
  }

  /** Refuses new columns for the source table if they lack one that the history needs. */
  public void requireFits(List<Column> source) {
    List<String> needed = new ArrayList<>(definition.required());
    if (!definition.loading().given().fillsMissingColumns()) {
      needed.addAll(schema().dataNames());
    }
    for (Column column : source) {
      String renamed = definition.loading().renames().getOrDefault(column.name(), column.name());
      needed.removeIf(renamed::equalsIgnoreCase);
    }
    if (!needed.isEmpty()) {
      throw VarveException.usage("it needs the column " + needed.get(0), "keep that column");
    }
  }

  public HistorySchema schema() {
    if (schema == null) {
      SystemColumns systemColumns = SystemColumns.of(definition.loading());
      Scope scope = new Scope(table.columns(), 0);
      if (!scope.names().containsAll(systemColumns.names())
          || !scope.names().containsAll(definition.key())) {
        throw changedByOthers();
      }
      schema =
          HistorySchema.of(
              table.columns().stream()
                  .filter(column -> !systemColumns.names().contains(column.name()))
                  .toList(),
              definition,
              scope.ref(systemColumns.from()).type(),
              Optional.ofNullable(table.properties().get(PRECEDENCE))
                  .map(Type::parse)
                  .orElse(null));
    }
    return schema;
  }

  public Ledger ledger() {
    if (ledger == null) {
      ledger = new LedgerPages(table.table()).read(table.state().document());
    }
    return ledger;
  }

  public Versions versions() {
    return new Versions(schema(), table::scan, table::located);
  }

  /**
   * Refuses a table whose rows another tool has changed, since Varve's next commit would hide that.
   */
  public void requireUntouched() {
    if (ForeignWrites.changedRows(table) || !schema().columns().equals(table.columns())) {
      throw changedByOthers();
    }
  }

  public VarveException changedByOthers() {
    return VarveException.data(
        "another tool changed the rows or columns of "
            + name
            + ", so it no longer follows from its observations",
        "RESTORE it to the last version that Varve wrote; varve verify "
            + name
            + " shows what differs");
  }
}
