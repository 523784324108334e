package io.varve.statement;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Deployment;
import io.varve.Deployment.Action;
import io.varve.Listener;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Layouts;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.engine.run.LazySession;
import io.varve.history.HistoryRun;
import io.varve.landing.FileTable;
import io.varve.landing.FileTableRun;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.HistoryShape;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.Statement;
import io.varve.statement.DefinitionFolder.Definition;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.write.Transaction;
import io.varve.text.Words;
import io.varve.view.CompiledView;
import io.varve.view.StoredView;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lake's tables as they will be once a folder of definitions is applied. A table is worked out
 * when it is first asked for, so each follows all that it reads. Nothing is written to the lake.
 */
final class PlannedLake extends ForwardingTables {
  /**
   * @param statement what to run; empty if there is nothing to do, or the table is only to be
   *     computed again
   */
  record Planned(Deployment.Step step, List<Column> columns, Optional<Statement> statement) {}

  /**
   * Carries one table's refusal past the queries that were being compiled when it was asked for.
   */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final VarveException refusal;

    Refused(VarveException refusal) {
      this.refusal = refusal;
    }
  }

  private final Graph graph;
  private final Catalog catalog;
  private final Writes writes;
  private final Map<String, Definition> definitions;
  private final Set<String> dropped;
  private final Map<String, Planned> planned = new LinkedHashMap<>();
  private final Map<String, PlainView> plainViews = new HashMap<>();
  private final Map<String, HistoryShape> shapes = new HashMap<>();
  private final Set<String> underWay = new LinkedHashSet<>();

  PlannedLake(
      Graph graph, Writes writes, Map<String, Definition> definitions, Set<String> dropped) {
    super(graph.pins());
    this.graph = graph;
    this.catalog = graph.catalog();
    this.writes = writes;
    this.definitions = definitions;
    this.dropped = dropped;
  }

  /** What is defined, and what else changes with it, each after all that it reads. */
  List<Planned> steps() {
    try {
      planAll();
    } catch (Refused e) {
      throw e.refusal;
    }
    return planned.values().stream()
        .filter(
            each ->
                definitions.containsKey(each.step().name()) || each.step().action() != Action.KEEP)
        .toList();
  }

  private void planAll() {
    definitions.keySet().forEach(this::plan);
    Set<String> reached = new HashSet<>(definitions.keySet());
    reached.addAll(dropped);
    for (String name : graph.inOrder(catalog.names())) {
      if (!dropped.contains(name) && !Collections.disjoint(reads(name), reached)) {
        plan(name);
        reached.add(name);
      }
    }
  }

  private Set<String> reads(String name) {
    Set<String> read = new HashSet<>(graph.sources(name));
    if (graph.isView(name)) {
      read.addAll(StoredView.of(name, graph.pins().get(name)).plainViews());
    }
    return read;
  }

  @Override
  public Optional<Plan.Source> find(String written, OptionalLong version) {
    String name = written.toLowerCase(Locale.ROOT);
    if (dropped.contains(name)
        || isPlainView(name)
        || !(definitions.containsKey(name) || catalog.has(name))) {
      return Optional.empty();
    }
    return version.isPresent()
        ? super.find(name, version)
        : Optional.of(new Plan.Source(name, version, plan(name).columns()));
  }

  private boolean isPlainView(String name) {
    Definition definition = definitions.get(name);
    return definition != null && definition.statement() instanceof Statement.CreatePlainView;
  }

  @Override
  public Optional<View> view(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    if (isPlainView(name)) {
      plan(name);
      return Optional.of(new View(requireNonNull(plainViews.get(name)), this));
    }
    return dropped.contains(name) ? Optional.empty() : super.view(name);
  }

  @Override
  public Optional<HistoryShape> history(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    return find(name, OptionalLong.empty())
        .map(unused -> shapes.get(name))
        .or(() -> super.history(name));
  }

  @Override
  public String resolve(String written) {
    return writes.session().local(written);
  }

  @Override
  public OptionalInt charWidth(Plan.Source table, int column) {
    return catalog.has(table.name()) ? super.charWidth(table, column) : OptionalInt.empty();
  }

  @Override
  public List<String> unreadableColumns(Plan.Source table) {
    return catalog.has(table.name()) ? super.unreadableColumns(table) : List.of();
  }

  @Override
  public List<String> names() {
    return Stream.concat(super.names().stream(), definitions.keySet().stream())
        .filter(not(dropped::contains))
        .distinct()
        .sorted()
        .toList();
  }

  private Planned plan(String name) {
    Planned known = planned.get(name);
    if (known != null) {
      return known;
    } else if (!underWay.add(name)) {
      throw VarveException.usage(
          "these would read each other in a cycle: "
              + underWay.stream().dropWhile(not(name::equals)).collect(joining(" → "))
              + " → "
              + name,
          "define one of them without the other");
    }
    Definition definition = definitions.get(name);
    try {
      Planned result =
          definition == null
              ? undefined(name)
              : DefinitionFolder.in(definition.file(), () -> defined(name, definition.statement()));
      underWay.remove(name);
      planned.put(name, result);
      return result;
    } catch (VarveException e) {
      throw new Refused(e);
    }
  }

  private static Planned planned(
      String name,
      String kind,
      Action action,
      String reason,
      List<Column> columns,
      @Nullable Statement statement) {
    return new Planned(
        new Deployment.Step(name, kind, action, reason),
        columns,
        Optional.ofNullable(action == Action.KEEP ? null : statement));
  }

  /** What the folder does not define stays as it is, and must go on fitting what it reads. */
  private Planned undefined(String name) {
    try {
      return graph.isView(name)
          ? unchangedView(name)
          : planned(name, "table", Action.KEEP, "", Readers.columnsOver(name, this, graph), null);
    } catch (VarveException e) {
      throw e.kind() != VarveException.Kind.USAGE
          ? e
          : VarveException.usage(
              name
                  + ", which the folder does not define, would break: "
                  + e.problems().get(0).fact(),
              "keep what it uses, or define it in the folder too; --prune drops such views");
    }
  }

  private Planned unchangedView(String name) {
    StoredView stored = StoredView.of(name, graph.pins().get(name));
    CompiledView view = stored.compile(this);
    boolean same = stored.isPlannedAs(view);
    return planned(
        name,
        "view",
        same ? Action.KEEP : Action.REBUILD,
        same ? "" : "what it reads has changed",
        view.columns(),
        null);
  }

  private Planned defined(String name, Statement statement) {
    if (statement instanceof Statement.CreatePlainView create) {
      return plainView(name, create);
    }
    catalog.place(name);
    if (statement instanceof Statement.CreateView create) {
      return materializedView(name, create);
    } else if (statement instanceof Statement.CreateHistory create) {
      return history(name, create);
    } else if (statement instanceof Statement.CreateLink create) {
      return link(name, create);
    }
    return statement instanceof Statement.CreateFileTable create
        ? fileTable(name, create)
        : table(name, (Statement.CreateTable) statement);
  }

  private Planned plainView(String name, Statement.CreatePlainView create) {
    catalog.placeOfAny(name);
    requireKind(name, !catalog.has(name), "plain view");
    PlainView view = PlainViewStatements.defined(name, create, this, this);
    plainViews.put(name, view);
    Optional<PlainView> old = new PlainViews(catalog).find(name);
    return planned(
        name,
        "plain view",
        old.isEmpty() ? Action.CREATE : old.get().equals(view) ? Action.KEEP : Action.ALTER,
        old.isEmpty() || old.get().equals(view) ? "" : "its definition changed",
        List.of(),
        create);
  }

  private Planned materializedView(String name, Statement.CreateView create) {
    Effect effect = new ViewStatements(catalog, writes.engine(), writes.session()).effect(create);
    CompiledView view = CompiledView.of(name, create.definition(), create.query(), this);
    view.requirePolicyFits();
    if (effect != Effect.REBUILD) {
      return effect == Effect.KEEP
          ? unchangedView(name)
          : planned(name, "view", Action.CREATE, "", view.columns(), create);
    }
    boolean sameQuery =
        Lexer.words(StoredView.of(name, graph.pins().get(name)).definition().query())
            .equals(Lexer.words(create.definition().query()));
    return planned(
        name,
        "view",
        Action.REBUILD,
        sameQuery ? "its clauses changed" : "its query changed",
        view.columns(),
        create);
  }

  private Planned history(String name, Statement.CreateHistory create) {
    Map<String, List<Column>> read = new HashMap<>();
    Stream.of(
            create.clauses().table(),
            Optional.ofNullable(create.clauses().adopt())
                .filter(unused -> !catalog.has(name))
                .map(HistoryClauses.Adopt::table)
                .orElse(null))
        .filter(Objects::nonNull)
        .map(Catalog::canonical)
        .forEach(
            source ->
                find(source, OptionalLong.empty())
                    .ifPresent(found -> read.put(source, found.columns())));
    Optional.ofNullable(create.clauses().version())
        .map(HistoryClauses.Counter::through)
        .ifPresent(
            query ->
                Plans.sources(QueryCompiler.compile(Lexer.tokens(query), this))
                    .forEach(source -> read.put(source.name(), plan(source.name()).columns())));
    boolean sourcesReady =
        read.entrySet().stream()
            .allMatch(
                each ->
                    catalog.has(each.getKey())
                        && graph.pins().get(each.getKey()).columns().equals(each.getValue()));
    Effect effect =
        read.keySet().stream().allMatch(catalog::has) || !catalog.has(name)
            ? new HistoryStatements(catalog, writes.engine(), writes).effect(create)
            : Effect.REBUILD;
    if (effect == Effect.KEEP) {
      return planned(
          name, "history", Action.KEEP, "", Readers.columnsOver(name, this, graph), null);
    }
    try (LazySession run = writes.engine().start();
        Storage.Scratch scratch = new LocalDisk().temporaryScratch()) {
      PinnedVersions sources =
          sourcesReady ? graph.pins() : emptyTables(read, Location.of(scratch.folder()));
      HistoryRun trial =
          new HistoryRun(name, catalog, sources, HistoryStatements.request(create), run);
      shapes.put(name, trial.shape());
      return planned(
          name,
          "history",
          effect == Effect.CREATE ? Action.CREATE : Action.RESTATE,
          effect == Effect.CREATE ? "" : "its definition changed",
          trial.columns(),
          create);
    } catch (IOException e) {
      throw VarveException.retry("cannot use a temporary folder: " + e, e);
    }
  }

  /** Stand-ins for sources that do not have their columns yet. */
  private static PinnedVersions emptyTables(Map<String, List<Column>> tables, Location folder) {
    Catalog scratch = new Catalog(folder);
    tables.forEach(
        (name, columns) -> {
          try (Transaction commit =
              Layouts.define(
                  scratch.table(name),
                  Optional.empty(),
                  columns,
                  new Statement.Storage(List.of(), List.of(), Optional.empty(), Map.of()),
                  new Listener() {})) {
            commit.commit("CREATE TABLE");
          }
        });
    return new PinnedVersions(scratch);
  }

  private Planned link(String name, Statement.CreateLink create) {
    requireKind(name, !catalog.has(name) || catalog.isLink(name), "link");
    DeltaTable target = DeltaTable.at(Location.of(create.location()));
    Action action =
        !catalog.has(name)
            ? Action.CREATE
            : catalog.readable(name).folder().equals(target.folder()) ? Action.KEEP : Action.ALTER;
    return planned(
        name,
        "link",
        action,
        action == Action.ALTER ? "it leads elsewhere" : "",
        target.latest().orElseThrow(target::absent).columns(),
        create);
  }

  private Planned fileTable(String name, Statement.CreateFileTable create) {
    requireKind(
        name,
        !catalog.has(name) || (!catalog.isLink(name) && FileTable.is(graph.pins().get(name))),
        "table from files");
    Optional<FileTable> stored =
        graph.pins().readable(name).map(table -> FileTable.of(name, table));
    try (LazySession run = writes.engine().start()) {
      List<Column> all =
          Positions.concat(
              FileTables.columns(
                  create, new FileTableRun(name, catalog, stored, FileTables.source(create), run)),
              List.of(FileTable.FILE));
      Action action =
          stored.isEmpty()
              ? Action.CREATE
              : FileTables.isDefinedAs(create, stored.get(), all, new Listener() {})
                  ? Action.KEEP
                  : Action.REBUILD;
      return planned(
          name,
          "table",
          action,
          action == Action.REBUILD ? "its definition changed" : "",
          all,
          create);
    }
  }

  /** A table's rows are not the folder's to replace, so one that exists can only gain columns. */
  private Planned table(String name, Statement.CreateTable create) {
    List<Column> wanted =
        create
            .query()
            .map(query -> QueryCompiler.compile(query, this).columns())
            .orElseGet(
                () -> create.columns().stream().map(Statement.ColumnDefinition::column).toList());
    if (!catalog.has(name)) {
      return planned(name, "table", Action.CREATE, "", wanted, create);
    }
    TableVersion table = graph.pins().get(name);
    requireKind(
        name,
        !catalog.isLink(name) && TableKind.of(table) == TableKind.TABLE && !FileTable.is(table),
        "table");
    Scope has = new Scope(table.columns(), 0);
    List<Statement.ColumnDefinition> added =
        create.columns().stream().filter(each -> !has.has(each.column().name())).toList();
    List<Column> after =
        Positions.concat(
            table.columns(), added.stream().map(Statement.ColumnDefinition::column).toList());
    if (!Set.copyOf(after).equals(Set.copyOf(wanted))
        || added.stream().anyMatch(Statement.ColumnDefinition::required)) {
      throw VarveException.usage(
          name
              + " has the columns "
              + Words.some(table.columns())
              + ", and apply can only add to those",
          "change it with ALTER TABLE first");
    }
    return planned(
        name,
        "table",
        added.isEmpty() ? Action.KEEP : Action.ALTER,
        added.isEmpty()
            ? ""
            : "it gains " + Words.some(added.stream().map(each -> each.column().name()).toList()),
        after,
        new Statement.AddColumns(name, added));
  }

  private static void requireKind(String name, boolean fits, String kind) {
    if (!fits) {
      throw VarveException.usage(
          name + " exists, and is no " + kind, "choose another name, or drop it first");
    }
  }
}
