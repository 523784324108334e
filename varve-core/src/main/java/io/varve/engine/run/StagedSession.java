package io.varve.engine.run;

import io.varve.Column;
import io.varve.Location;
import io.varve.Rows;
import io.varve.VarveException;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.plan.IntervalStorage;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/** An engine's session that takes plans of any size, by running a big one in {@link Stages}. */
record StagedSession(Session engine) implements Session {
  private <T> T staged(Plan plan, Function<Plan, T> statement) {
    try (MaterializedStages stages = new MaterializedStages(engine)) {
      return statement.apply(stages.reduce(IntervalStorage.erased(plan)));
    }
  }

  @Override
  public Rows query(Plan plan) {
    MaterializedStages stages = new MaterializedStages(engine);
    Rows rows =
        ClosingRows.of(
            () -> engine.query(stages.reduce(IntervalStorage.erased(plan))), stages::close);
    Rows typed =
        plan.types().stream().anyMatch(Types::hasInterval)
            ? new IntervalRows(rows, plan.columns())
            : rows;
    return Stages.fitsAnyStack(plan) ? typed : new DeepRows(typed);
  }

  @Override
  public String toSql(Plan plan) {
    return engine.toSql(IntervalStorage.erased(plan));
  }

  @Override
  public Plan.Materialized materialize(Plan plan) {
    Plan.Materialized rows = staged(plan, engine::materialize);
    return plan.types().stream().anyMatch(Types::hasInterval)
        ? new Plan.Materialized(rows.name(), plan.columns(), rows.rows())
        : rows;
  }

  @Override
  public Plan.Materialized load(List<Column> columns, Consumer<RowSink> source) {
    return engine.load(columns, source);
  }

  @Override
  public void release(Plan.Materialized materialized) {
    engine.release(materialized);
  }

  @Override
  public ParquetFooter describe(Location file) {
    return engine.describe(file);
  }

  @Override
  public Map<Long, List<WrittenFile>> write(
      Plan plan, List<ParquetField> fields, FileTarget target) {
    if (plan.types().stream().anyMatch(Types::hasInterval)) {
      throw VarveException.usage(
          "an INTERVAL cannot be saved as Parquet", "cast it to a number or to STRING");
    }
    return staged(plan, last -> engine.write(last, fields, target));
  }

  @Override
  public boolean save(Plan plan, Location file) {
    return staged(plan, last -> engine.save(last, file));
  }

  @Override
  public Map<Long, WrittenVector> writeVectors(
      Plan positions, List<RoaringBitmap> masked, FileTarget target) {
    return staged(positions, last -> engine.writeVectors(last, masked, target));
  }

  @Override
  public void close() {
    engine.close();
  }
}
