package io.varve.program;

import static java.util.Objects.requireNonNull;

import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the steps of a program in order, and gives each the results of those before it. */
public final class ProgramExecutor {
  /** Smaller files are read in less time than it takes to find the range of some keys. */
  private static final long LEAST_RANGED_BYTES = 100_000;

  private final Supplier<Session> session;
  private final BoundTables tables;
  private final Map<String, Object> results = new HashMap<>();

  private ProgramExecutor(Supplier<Session> session, BoundTables tables) {
    this.session = session;
    this.tables = tables;
  }

  /**
   * Runs a program, and returns its result.
   *
   * @param session is asked for only by a step that needs the engine
   */
  public static <T> T run(Program<T> program, Supplier<Session> session, BoundTables tables) {
    ProgramExecutor executor = new ProgramExecutor(session, tables);
    executor.runAll(program.steps().iterator());
    return executor.resultOf(program.result());
  }

  private void runAll(Iterator<Step<?>> steps) {
    while (steps.hasNext()) {
      Step<?> step = steps.next();
      Object result = step.run(new StepInputs(step, this));
      results.put(step.name(), result);
      if (result instanceof AutoCloseable resource) {
        try (resource) {
          runAll(steps);
        } catch (RuntimeException e) {
          throw e;
        } catch (Exception e) {
          throw new IllegalStateException("cannot close the result of " + step.name(), e);
        }
      }
    }
  }

  Session session() {
    return session.get();
  }

  // A result is stored under the name of the step that made it, so it has that step's type.
  @SuppressWarnings("unchecked")
  <T> T resultOf(Step<T> step) {
    return (T) requireNonNull(results.get(step.name()), step.name());
  }

  /** Puts the rows of earlier steps into a plan, and drops the parts that this leaves empty. */
  Plan bind(Plan plan) {
    IdentityHashMap<Plan, Plan> bound = new IdentityHashMap<>();
    for (Plan node : Plans.nodes(plan)) {
      Plan simpler =
          EmptyInputs.simplify(
              node instanceof Plan.Placeholder step
                  ? rowsOf(step)
                  : Plans.mapInputs(node, input -> requireNonNull(bound.get(input))));
      if (node instanceof Plan.Join join
          && simpler instanceof Plan.Join kept
          && join.right() instanceof Plan.Placeholder step
          && results.get(step.name()) instanceof KeyRanges keys
          && !Plans.isEmpty(keys.keys())
          && bytes(kept.left()) >= LEAST_RANGED_BYTES) {
        simpler = keys.semiJoin(kept.left(), kept.on(), isStored(join.left()));
      }
      bound.put(node, simpler);
    }
    return tables.bind(requireNonNull(bound.get(plan)));
  }

  private Plan rowsOf(Plan.Placeholder step) {
    Object result = requireNonNull(results.get(step.name()), step.name());
    return result instanceof KeyRanges keys ? keys.keys() : (Plan) result;
  }

  private static boolean isStored(Plan rows) {
    return rows instanceof Plan.Leaf
        || (rows instanceof Plan.Filter filter && filter.input() instanceof Plan.Source);
  }

  /** Of the files that a plan reads. One of unknown size counts as large. */
  private long bytes(Plan plan) {
    long bytes = 0;
    for (Plan node : Plans.nodes(plan)) {
      if (node instanceof Plan.Source table) {
        bytes += tables.bytes(table);
      } else if (node instanceof Plan.Scan scan) {
        bytes +=
            scan.files().stream().mapToLong(file -> file.bytes().orElse(LEAST_RANGED_BYTES)).sum();
      }
    }
    return bytes;
  }
}
