package io.varve.spark;

import io.varve.Column;
import io.varve.Location;
import io.varve.Rows;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.engine.render.Dialect;
import io.varve.engine.render.Renderer;
import io.varve.plan.ColumnPruning;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.spark.diff.Pairing;
import io.varve.spark.job.Arrangement;
import io.varve.spark.job.Broadcasts;
import io.varve.spark.job.MaterializedRelations;
import io.varve.spark.job.ResultRows;
import io.varve.spark.job.Volume;
import io.varve.spark.job.Workspace;
import io.varve.spark.parquet.ParquetScans;
import io.varve.spark.parquet.ParquetWrites;
import io.varve.spark.parquet.VectorWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.roaringbitmap.RoaringBitmap;

/**
 * One run's use of Spark. A plan is one SQL query, but for a {@link Pairing} in it, and its rows
 * stay on the executors.
 */
final class SparkEngineSession implements Session {
  /** Files of fewer bytes in all gain little from each having a range of the keys to itself. */
  private static final long LEAST_RANGED_BYTES = 128L << 20;

  private final Workspace workspace;
  private final Broadcasts broadcasts;
  private final ParquetScans scans;
  private final MaterializedRelations relations;
  private final Dialect dialect;

  SparkEngineSession(Workspace workspace) {
    this.workspace = workspace;
    broadcasts = new Broadcasts(workspace.context());
    scans = new ParquetScans(workspace, broadcasts);
    relations = new MaterializedRelations(workspace);
    dialect = new SparkDialect(scans);
  }

  private <T> T run(Plan plan, BiFunction<Plan, JavaRDD<InternalRow>, T> jobs) {
    return run(plan, (ready, bytes) -> Arrangement.of(ready), jobs);
  }

  /**
   * @param arrange is told about how many bytes the plan reads
   */
  private <T> T run(
      Plan plan,
      BiFunction<Plan, Long, Arrangement> arrange,
      BiFunction<Plan, JavaRDD<InternalRow>, T> jobs) {
    TaskDepth.requireFits(plan);
    List<Plan.Materialized> paired = new ArrayList<>();
    try {
      Plan standard = Plans.rewrite(Recursion.unroll(plan, this), node -> pair(node, paired));
      Plan ready = ColumnPruning.prune(Restatement.of(standard));
      long bytes = Volume.of(ready, this::bytes);
      Arrangement arranged = arrange.apply(ready, bytes);
      return workspace.run(
          toSql(arranged.plan()),
          arranged.finish(),
          plan.columns(),
          bytes,
          rows -> jobs.apply(ready, rows));
    } finally {
      paired.forEach(relations::release);
    }
  }

  /**
   * The node in standard operators.
   *
   * @param named takes the relation that stands for the pairs, until they have been read
   */
  private Plan pair(Plan node, List<Plan.Materialized> named) {
    if (!(node instanceof Plan.Differences differences)) {
      return node;
    }
    long volume = Volume.of(differences, this::bytes);
    Pairing pairing = new Pairing(differences, volume);
    if (!pairing.suits() || Volume.of(differences.right(), this::bytes) == 0) {
      return differences.asJoin();
    }
    JavaRDD<InternalRow> rows =
        pairing.pairs(
            lazily(differences.left()), lazily(differences.right()), workspace.partitions(volume));
    Plan.Materialized pairs = relations.defer(differences, rows, volume);
    named.add(pairs);
    return differences.among(pairs);
  }

  private JavaRDD<InternalRow> lazily(Plan plan) {
    return run(plan, (ready, rows) -> rows);
  }

  private long bytes(Plan leaf) {
    if (leaf instanceof Plan.Scan scan) {
      return scans.volume(scan);
    }
    return leaf instanceof Plan.Materialized materialized ? relations.bytes(materialized) : 0;
  }

  @Override
  public Rows query(Plan plan) {
    return run(plan, (ready, rows) -> new ResultRows(workspace, rows, plan.columns()));
  }

  @Override
  public String toSql(Plan plan) {
    return workspace.scoped(() -> Renderer.render(plan, dialect));
  }

  @Override
  public Plan.Materialized materialize(Plan plan) {
    return run(plan, relations::materialize);
  }

  @Override
  public Plan.Materialized load(List<Column> columns, Consumer<RowSink> source) {
    return relations.load(columns, source);
  }

  @Override
  public void release(Plan.Materialized materialized) {
    relations.release(materialized);
  }

  @Override
  public ParquetFooter describe(Location file) {
    return scans.describe(file, this::count);
  }

  @Override
  public Map<Long, List<WrittenFile>> write(
      Plan plan, List<ParquetField> fields, FileTarget target) {
    ParquetWrites writes = new ParquetWrites(workspace, plan.columns(), fields, target);
    return run(
        writes.arranged(plan, target.folders().size()),
        (ready, bytes) ->
            bytes < LEAST_RANGED_BYTES
                ? ParquetWrites.withinTasks(ready, bytes)
                : Arrangement.of(ready),
        (ready, rows) -> writes.write(rows));
  }

  @Override
  public Map<Long, WrittenVector> writeVectors(
      Plan positions, List<RoaringBitmap> masked, FileTarget target) {
    Broadcast<byte[]> known = broadcasts.of(masked.toArray(RoaringBitmap[]::new));
    return run(
        positions,
        (ready, rows) -> VectorWrites.write(rows, known, masked.size(), workspace, target));
  }

  @Override
  public void close() {
    // A stopped application has released everything.
    if (!workspace.spark().sparkContext().isStopped()) {
      relations.close();
      broadcasts.close();
    }
  }
}
