package io.varve.engine.run;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Rows;
import io.varve.plan.Plan;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a plan that has not run yet, and so can still be written by the engine itself. */
public final class LazyRows implements Rows {
  private final Plan plan;
  private final LazySession run;
  private @Nullable Rows open;

  LazyRows(Plan plan, LazySession run) {
    this.plan = plan;
    this.run = run;
  }

  /** As {@link Session#save}. */
  public boolean save(Location file) {
    return open == null && DeepStack.call(() -> run.session().save(plan, file));
  }

  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public Iterator<Row> iterator() {
    if (open == null) {
      open = DeepStack.call(() -> run.session().query(plan));
    }
    return open.iterator();
  }

  @Override
  public void close() {
    try (run) {
      if (open != null) {
        open.close();
      }
    }
  }
}
