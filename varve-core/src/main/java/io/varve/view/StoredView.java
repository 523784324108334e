package io.varve.view;

import static java.util.stream.Collectors.toSet;

import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.plan.Plans;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.StoredJson;
import io.varve.table.format.TableProperties;
import io.varve.table.write.Transaction;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One Delta version of a view. */
public final class StoredView {
  private static final String DEFINITION = "varve.definition";
  private static final String PROGRESS = "varve.progress";

  private final String name;
  private final TableVersion table;
  private final Progress progress;

  private StoredView(String name, TableVersion table) {
    this.name = name;
    this.table = table;
    progress = StoredJson.read(table.properties().getOrDefault(PROGRESS, ""), Progress.class, name);
  }

  public static StoredView of(String name, TableVersion table) {
    if (TableKind.of(table) != TableKind.VIEW) {
      throw VarveException.usage(
          name + " is a " + TableKind.of(table) + ", not a view",
          "SHOW MATERIALIZED VIEWS lists them");
    }
    return new StoredView(name, table);
  }

  /** Puts a view's definition and progress into the commit that has its rows. */
  static void record(Transaction commit, ViewDefinition definition, Progress progress) {
    commit.setKind(TableKind.VIEW);
    commit.setProperty(DEFINITION, StoredJson.write(definition));
    commit.setProperty(PROGRESS, StoredJson.write(progress));
  }

  String name() {
    return name;
  }

  TableVersion table() {
    return table;
  }

  Progress progress() {
    return progress;
  }

  public ViewDefinition definition() {
    return StoredJson.read(
        table.properties().getOrDefault(DEFINITION, ""), ViewDefinition.class, name);
  }

  /** Whether a view, a history or the reader of a change feed depends on its exact changes. */
  boolean isRead(BooleanSupplier hasReaders) {
    return "true".equals(table.properties().get(TableProperties.CHANGE_FEED))
        || hasReaders.getAsBoolean();
  }

  /** The names of the tables that it reads. */
  public Set<String> sources() {
    return progress.sources().keySet();
  }

  /** The same, with those that it will read since a plain view has been replaced. */
  public Set<String> nextSources(Tables tables) {
    Set<String> all = new TreeSet<>(sources());
    if (!progress.redefined(tables).isEmpty()) {
      all.addAll(compile(tables).sources());
    }
    return all;
  }

  /** The plain views that it reads through. */
  public Set<String> plainViews() {
    return progress.plainViews().keySet();
  }

  /**
   * What a view's commit has to say once tables or plain views that it reads have other names.
   *
   * @param was the fingerprint of its plan before, and {@code is} after
   */
  public record Renaming(String query, String was, String is, Map<String, String> plainViews) {}

  /** Works out the {@link Renaming} to another text of its query. */
  public Renaming renaming(Tables before, String query, Tables after) {
    CompiledView next =
        CompiledView.of(name, definition().withQuery(query), Lexer.tokens(query), after);
    return new Renaming(
        query, compile(before).fingerprint(), next.fingerprint(), next.plainViews());
  }

  /**
   * Puts new names into a commit. The state stays valid, unless the plan was out of date before.
   * Doing it again changes nothing.
   */
  public void follow(Renaming renaming, UnaryOperator<String> names, Transaction commit) {
    boolean current =
        progress.plan().equals(renaming.was()) || progress.plan().equals(renaming.is());
    Map<String, Progress.Read> sources = new TreeMap<>();
    progress.sources().forEach((source, read) -> sources.put(names.apply(source), read));
    Map<String, Long> former = new TreeMap<>();
    progress.former().forEach((source, erasures) -> former.put(names.apply(source), erasures));
    Map<String, String> plainViews = new TreeMap<>();
    renaming
        .plainViews()
        .forEach((view, fingerprint) -> plainViews.put(view, current ? fingerprint : ""));
    record(
        commit,
        definition().withQuery(renaming.query()),
        new Progress(
            sources,
            current ? renaming.is() : progress.plan(),
            progress.volatileCall(),
            former,
            plainViews));
  }

  /**
   * Those that it reads, and the histories behind its earlier definitions. An erasure in any of
   * them reaches it.
   */
  public Set<String> erasureSources() {
    return Stream.concat(sources().stream(), progress.former().keySet().stream()).collect(toSet());
  }

  public boolean isBehindErasure(PinnedVersions pins) {
    return progress.isBehindErasure(pins);
  }

  public boolean callsTheClock() {
    return progress.volatileCall() != null;
  }

  /** Whether it is stale for any other reason than a call of the clock. */
  public boolean isBehind(PinnedVersions pins) {
    SourceChanges changed = SourceChanges.of(this, pins, Set.of());
    return !changed.changes().isEmpty()
        || !changed.obstacles().isEmpty()
        || changed.columnsChanged()
        || isBehindErasure(pins)
        || !progress.redefined(pins).isEmpty()
        || ForeignWrites.changedRows(table);
  }

  /** The oldest version of a source that a refresh will read. */
  public OptionalLong needs(String source, PinnedVersions pins) {
    Stream<Long> last =
        Stream.ofNullable(progress.sources().get(source))
            .filter(read -> read.id().equals(pins.get(source).id()))
            .map(Progress.Read::version);
    Stream<Long> fixed =
        readsFixedVersion()
            ? Plans.sources(compile(pins).plan().plan()).stream()
                .filter(each -> each.name().equals(source))
                .flatMap(each -> each.version().stream().boxed())
            : Stream.empty();
    return Stream.concat(last, fixed).mapToLong(Long::longValue).min();
  }

  /** Whether a compiled query is the one that its rows came from. */
  public boolean isPlannedAs(CompiledView view) {
    return view.fingerprint().equals(progress.plan()) && view.columns().equals(table.columns());
  }

  /** Whether its query reads a table as of some version or time. */
  public boolean readsFixedVersion() {
    return String.join(" ", Lexer.words(definition().query()))
        .toUpperCase(Locale.ROOT)
        .matches("(?s).*(VERSION|TIMESTAMP|SYSTEM_TIME) AS OF.*");
  }

  /** The tables that some names lead to through any views, and in which keys can be erased. */
  static Set<String> erasable(Collection<String> names, PinnedVersions pins) {
    Set<String> found = new TreeSet<>();
    Set<String> seen = new HashSet<>(names);
    for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      String name = next.pop();
      pins.readable(name)
          .ifPresent(
              table -> {
                if (TableKind.of(table) == TableKind.VIEW) {
                  of(name, table).erasureSources().stream().filter(seen::add).forEach(next::add);
                } else if (TableKind.of(table) == TableKind.HISTORY || name.endsWith("_rejects")) {
                  found.add(name);
                }
              });
    }
    return found;
  }

  /** Its plan over these tables, which may have changed since it was defined. */
  public CompiledView compile(Tables tables) {
    ViewDefinition definition = definition();
    try {
      return CompiledView.of(name, definition, Lexer.tokens(definition.query()), tables);
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.USAGE) {
        throw e;
      }
      throw VarveException.usage(
          "the query of " + name + " no longer fits its sources: " + e.problems().get(0).fact(),
          "restore the source, or CREATE OR REPLACE MATERIALIZED VIEW " + name);
    }
  }

  /**
   * Whether the columns that its sources had at the last refresh lead to the same plan. It is false
   * if those versions are gone.
   */
  boolean wasPlannedAs(CompiledView view, PinnedVersions pins) {
    try {
      PinnedVersions then =
          pins.at(
              progress.sources().entrySet().stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().version())));
      return compile(then).fingerprint().equals(view.fingerprint());
    } catch (VarveException gone) {
      if (gone.kind() == VarveException.Kind.RETRY) {
        throw gone;
      }
      return false;
    }
  }
}
