package io.varve.history;

import io.varve.RefreshOption;
import io.varve.Time;
import io.varve.files.options.OptionSyntax;
import io.varve.history.definition.RunOptions;
import io.varve.history.state.StoredHistory;
import io.varve.sql.syntax.HistoryClauses;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of a history: what changes in its definition, what it may admit, and how it runs. */
public record Request(DefinitionChange change, RunOptions runOptions, Set<RefreshOption> options) {
  /** Whatever is new, with the definition as it is. */
  public static Request refresh(Set<RefreshOption> options, @Nullable String through) {
    return new Request(
        DefinitionChange.NONE,
        new RunOptions(List.of(), false, null, Set.of(), Set.of(), Set.of(), false, through),
        options);
  }

  /** Whatever is new, and the history restated without a data column. */
  public static Request dropping(String column) {
    return new Request(
        new DefinitionChange(
            HistoryClauses.NONE,
            Map.of(),
            Map.of(),
            List.of(),
            Map.of(),
            List.of(),
            OptionSyntax.SQL,
            false,
            List.of(column)),
        RunOptions.USUAL,
        Set.of());
  }

  public boolean has(RefreshOption option) {
    return options.contains(option);
  }

  /**
   * The run's options without the times that a history has settled. A definition that is run again
   * must not skip a correction, or take back a retraction.
   */
  public RunOptions unsettledIn(StoredHistory history) {
    UnaryOperator<Set<Time>> unsettled =
        times ->
            times.stream()
                .filter(time -> !history.ledger().knows(time))
                .collect(Collectors.toSet());
    return new RunOptions(
        runOptions.paths(),
        runOptions.once(),
        runOptions.asOf(),
        unsettled.apply(runOptions.skipped()),
        unsettled.apply(runOptions.accepted()),
        runOptions.expected(),
        runOptions.replace(),
        runOptions.through());
  }
}
