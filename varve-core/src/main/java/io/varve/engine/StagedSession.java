package io.varve.engine;

import io.varve.Column;
import io.varve.Rows;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/** An engine's session that takes plans of any size, by running a big one in {@link Stages}. */
record StagedSession(Session engine) implements Session {
  private <T> T staged(Plan plan, Function<Plan, T> statement) {
    try (HeldStages stages = new HeldStages(engine)) {
      return statement.apply(stages.reduce(plan));
    }
  }

  @Override
  public Rows query(Plan plan) {
    HeldStages stages = new HeldStages(engine);
    Rows rows = ClosingRows.of(() -> engine.query(stages.reduce(plan)), stages::close);
    return Stages.fitsAnyStack(plan) ? rows : new DeepRows(rows);
  }

  @Override
  public String spell(Plan plan) {
    return engine.spell(plan);
  }

  @Override
  public Plan.Held hold(Plan plan) {
    return staged(plan, engine::hold);
  }

  @Override
  public Plan.Held load(List<Column> columns, Consumer<RowSink> source) {
    return engine.load(columns, source);
  }

  @Override
  public void release(Plan.Held held) {
    engine.release(held);
  }

  @Override
  public ParquetFooter describe(Path file) {
    return engine.describe(file);
  }

  @Override
  public Map<Long, List<WrittenFile>> writeGroups(
      Plan plan, int groups, Path folder, List<ParquetField> fields) {
    return staged(plan, last -> engine.writeGroups(last, groups, folder, fields));
  }

  @Override
  public Map<Long, WrittenVector> writeVectors(
      Plan positions, List<RoaringBitmap> masked, Path folder) {
    return staged(positions, last -> engine.writeVectors(last, masked, folder));
  }

  @Override
  public void close() {
    engine.close();
  }
}
