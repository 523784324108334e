package io.varve.program;

import static java.util.stream.Collectors.joining;

import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.List;

/** Prints a program's steps in an engine's dialect, with names in place of files. */
public final class ProgramPrinter {
  private ProgramPrinter() {}

  /** One text for each step. */
  public static List<String> print(Program<?> program, Session session) {
    return program.steps().stream()
        .map(step -> "-- " + step.name() + ": " + print(step, session))
        .toList();
  }

  /**
   * The rest of a comment that says what the step does and needs, and then the SQL of its plans.
   */
  public static String print(Step<?> step, Session session) {
    String needs =
        step.needs().isEmpty()
            ? ""
            : step.needs().stream()
                .map(Step::name)
                .collect(joining(", ", "\n-- It needs the result of ", "."));
    String sql =
        step.plans().stream()
            .map(plan -> session.toSql(Plans.rewrite(plan, ProgramPrinter::named)))
            .collect(joining(";\n"));
    return step.purpose() + needs + (sql.isEmpty() ? "" : "\n" + sql);
  }

  private static Plan named(Plan node) {
    if (node instanceof Plan.Source source) {
      String version = source.version().isPresent() ? "_v" + source.version().getAsLong() : "";
      return new Plan.Placeholder(source.name().replace('.', '_') + version, node.columns());
    }
    return node instanceof Plan.Scan ? new Plan.Placeholder("files", node.columns()) : node;
  }
}
