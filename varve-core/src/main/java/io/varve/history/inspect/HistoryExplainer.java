package io.varve.history.inspect;

import static java.util.stream.Collectors.joining;

import io.varve.Explanation.Stage;
import io.varve.engine.Session;
import io.varve.history.state.Ledger;
import io.varve.program.ProgramPrinter;
import io.varve.program.Step;
import java.util.List;

/** Prints the steps of a refresh, grouped into the four stages whose rows the ledger counts. */
public final class HistoryExplainer {
  private HistoryExplainer() {}

  /** A stage ends with the step of its name, and the last has all the steps that are left. */
  public static List<Stage> stages(List<Step<?>> steps, Ledger.Stages rows, Session session) {
    List<String> names = steps.stream().map(Step::name).toList();
    int window = names.indexOf("window") + 1;
    int boundary = names.indexOf("boundary") + 1;
    int transitions = names.indexOf("transitions") + 1;
    return List.of(
        new Stage("window", rows.window(), print(steps.subList(0, window), session)),
        new Stage("boundary", rows.boundary(), print(steps.subList(window, boundary), session)),
        new Stage(
            "transitions",
            rows.transitions(),
            print(steps.subList(boundary, transitions), session)),
        new Stage(
            "intervals",
            rows.intervals(),
            print(steps.subList(transitions, steps.size()), session)));
  }

  private static String print(List<Step<?>> steps, Session session) {
    return steps.stream()
        .map(
            step ->
                "-- "
                    + step.name()
                    + ": "
                    + ProgramPrinter.print(step, session)
                    + (step.plans().isEmpty() ? "" : ";"))
        .collect(joining("\n\n"));
  }
}
