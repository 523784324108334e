package io.varve.view;

import io.varve.Refresh.Strategy;
import io.varve.catalog.Outcome;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.program.Program;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.program.StepInputs;
import io.varve.table.TableVersion;
import io.varve.table.write.Erasures;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** The steps that every refresh of a view has: begin, check, write and commit. */
final class ViewCommit {
  private final ProgramBuilder program = new ProgramBuilder();
  private final ViewPrograms target;
  private final CompiledView view;
  private final Set<String> former;
  private final Optional<TableVersion> erased;
  private final Step<Transaction> begin;

  /**
   * Starts a program.
   *
   * @param former see {@link Progress#former}
   * @param erased the view's last version, if an erasure reaches the view in this refresh
   */
  ViewCommit(
      ViewPrograms target,
      CompiledView view,
      Set<String> former,
      Optional<TableVersion> erased,
      Supplier<Transaction> start) {
    this.target = target;
    this.view = view;
    this.former = former;
    this.erased = erased;
    begin =
        program.action(
            "begin",
            "Start the next version of " + view.name() + ".",
            List.of(),
            List.of(),
            inputs -> {
              Transaction commit =
                  start.get(); // A removed row is found by its key, and another engine may have
              // rounded its doubles otherwise.
              commit.keepChangeIf(
                  () ->
                      view.columns().stream()
                              .allMatch(column -> Types.equalMeansSame(column.type()))
                          && target.hasReaders().getAsBoolean());
              return commit;
            });
  }

  ProgramBuilder program() {
    return program;
  }

  CompiledView view() {
    return view;
  }

  /** Adds the step that counts the rows that break each constraint, if the view has any. */
  Optional<Step<Map<String, Long>>> check(Weighted change, Optional<TableVersion> stored) {
    return view.constraints().isEmpty()
        ? Optional.empty()
        : Optional.of(
            program.action(
                "check",
                "Count the new rows among these that break each constraint.",
                List.of(change.plan()),
                List.of(),
                inputs ->
                    view.constraints()
                        .check(
                            new Weighted(inputs.plan(0)),
                            stored,
                            inputs.session(),
                            target.listener())));
  }

  Step<RowCounts> write(
      String purpose, Plan rows, BiFunction<Transaction, StepInputs, RowCounts> write) {
    return program.action(
        "write",
        purpose,
        List.of(rows),
        List.of(begin),
        inputs -> write.apply(inputs.get(begin), inputs));
  }

  /** Adds a step that writes state, and gives the runs that the operator has after it. */
  Step<List<ViewState.Run>> writeState(
      int index,
      String purpose,
      Weighted rows,
      BiFunction<ViewState.Store, Weighted, List<ViewState.Run>> write) {
    Plan operator = view.plan().stored().get(index);
    return program.action(
        "write_state_" + index,
        purpose,
        List.of(rows.plan()),
        List.of(begin),
        inputs ->
            write.apply(
                new ViewState.Store(operator, target.table(), inputs.get(begin), inputs.session()),
                new Weighted(inputs.plan(0))));
  }

  /** Ends the program with the commit. The state is taken from the steps that write it. */
  Program<Outcome> commit(
      Strategy strategy,
      String reason,
      Step<RowCounts> applied,
      Optional<Step<Map<String, Long>>> violations,
      List<Step<?>> stateSteps,
      Function<StepInputs, List<List<ViewState.Run>>> state) {
    List<Step<?>> needs = new ArrayList<>(List.of(begin, applied));
    violations.ifPresent(needs::add);
    needs.addAll(stateSteps);
    return program.build(
        program.action(
            "commit",
            "Publish the rows, the state and the versions that were read, all at once.",
            List.of(),
            needs,
            inputs -> {
              Transaction commit = inputs.get(begin);
              erased.ifPresent(base -> Erasures.record(commit, base));
              Progress progress = Progress.of(view, target.pins(), former);
              new ViewState(state.apply(inputs)).record(commit, target.table());
              StoredView.record(commit, view.definition(), progress);
              return target
                  .batch()
                  .commit(
                      commit,
                      strategy,
                      reason,
                      inputs.get(applied),
                      progress.bound(),
                      violations.map(inputs::get).orElse(Map.of()));
            }));
  }
}
