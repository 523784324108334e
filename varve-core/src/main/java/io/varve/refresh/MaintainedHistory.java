package io.varve.refresh;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.history.HistoryRun;
import io.varve.history.Request;
import io.varve.history.inspect.HistoryStatus;
import io.varve.history.inspect.HistoryVerifier;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.StoredHistory;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.HistoryClauses;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A history in the refresh graph. */
record MaintainedHistory(String name, Graph graph) implements Maintained {
  StoredHistory stored() {
    return StoredHistory.of(name, graph.pins().get(name));
  }

  /** Carries out a request, which may also create the history or change its definition. */
  Outcome run(Request request, LazySession run) {
    return new HistoryRun(name, graph.catalog(), graph.pins(), request, run)
        .execute(
            columns -> Readers.requireFit(name, columns, graph),
            () -> !graph.readers(name).isEmpty());
  }

  @Override
  public Set<String> sources() {
    return stored().definition().sources();
  }

  @Override
  public Status.Kind kind() {
    return Status.Kind.HISTORY;
  }

  @Override
  public Outcome refresh(boolean full, LazySession run) {
    return run(Request.refresh(full ? Set.of(RefreshOption.FULL) : Set.of(), null), run);
  }

  @Override
  public Outcome dryRun(boolean full, Set<String> waiting, LazySession run) {
    Set<RefreshOption> options =
        full ? Set.of(RefreshOption.DRY_RUN, RefreshOption.FULL) : Set.of(RefreshOption.DRY_RUN);
    Outcome outcome = run(Request.refresh(options, null), run);
    List<String> behind = sources().stream().filter(waiting::contains).toList();
    return outcome.strategy() == Refresh.Strategy.NONE && !behind.isEmpty()
        ? new Outcome(
            Refresh.Strategy.INCREMENTAL,
            String.join(", ", behind) + " must be refreshed first",
            outcome.applied(),
            outcome.version())
        : outcome;
  }

  @Override
  public Status status(Set<String> waiting, LazySession run) {
    return HistoryStatus.of(stored(), graph.pins(), waiting, run);
  }

  @Override
  public Explanation explain(Set<String> waiting, LazySession run) {
    return new HistoryRun(name, graph.catalog(), graph.pins(), Request.refresh(Set.of(), null), run)
        .explain(waiting);
  }

  @Override
  public Verification verify(LazySession run) {
    return new HistoryVerifier(stored(), graph.pins(), run).verify();
  }

  @Override
  public List<Column> columnsOver(Tables tables) {
    StoredHistory history = stored();
    Optional.ofNullable(history.definition().loading().version())
        .map(HistoryClauses.Counter::through)
        .ifPresent(query -> QueryCompiler.compile(Lexer.tokens(query), tables));
    Optional<String> table = history.definition().source().table();
    if (table.isEmpty()) {
      return history.table().columns();
    }
    List<Column> source =
        tables
            .find(table.get(), OptionalLong.empty())
            .orElseThrow(
                () ->
                    VarveException.usage(
                        "it reads " + table.get() + ", which is gone", "keep that"))
            .columns();
    history.requireFits(source);
    return history.columnsAfter(source);
  }

  @Override
  public List<String> paths() {
    return stored().definition().paths();
  }

  @Override
  public OptionalLong needs(String source) {
    SourcePosition position = stored().ledger().position();
    return position != null && position.id().equals(graph.pins().get(source).id())
        ? OptionalLong.of(position.version())
        : OptionalLong.empty();
  }
}
