package io.varve.spark.parquet;

import io.varve.Column;
import io.varve.Location;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.render.Renderer;
import io.varve.plan.Named;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.ScanFile;
import io.varve.plan.SortKey;
import io.varve.spark.job.Arrangement;
import io.varve.spark.job.JavaSerialization;
import io.varve.spark.job.Workspace;
import io.varve.spark.parquet.WriteTask.Made;
import io.varve.spark.syntax.SparkTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * Has the executors write rows as Parquet files. If there is one more column than there are fields,
 * that is the number of each row's group; otherwise all rows are in group 0.
 */
public record ParquetWrites(
    Workspace workspace, List<Column> columns, List<ParquetField> fields, FileTarget target) {

  /** Rows that are at hand take little computing, and more tasks would only make smaller files. */
  private static final long HELD_BYTES_PER_TASK = 64L << 20;

  private boolean grouped() {
    return columns.size() > fields.size();
  }

  /** Of many groups, each one's rows together, so that a task has few files open at a time. */
  public Plan arranged(Plan plan, int groups) {
    if (groups <= WriteTask.MOST_OPEN_FILES) {
      return plan;
    } else if (plan instanceof Plan.Project project
        && project.input() instanceof Plan.Sort sort
        && sort.limit().isEmpty()
        && sort.offset() == 0) {
      List<SortKey> order = new ArrayList<>(sort.order());
      order.add(0, SortKey.ascending(project.outputs().get(fields.size()).value()));
      return new Plan.Sort(sort.input(), order, 0, sort.limit()).project(project.outputs());
    }
    List<SortKey> order = new ArrayList<>();
    order.add(SortKey.ascending(plan.scope().ref(fields.size())));
    if (plan instanceof Plan.Sort sort) {
      order.addAll(sort.order());
    }
    return new Plan.Sort(plan, order, 0, OptionalLong.empty());
  }

  /**
   * The same without an order across tasks, for which Spark would compute the rows twice and
   * shuffle them. Each file is still sorted.
   */
  public static Arrangement withinTasks(Plan plan, long bytes) {
    Plan below = plan instanceof Plan.Project project ? project.input() : plan;
    if (!(below instanceof Plan.Sort sort) || sort.limit().isPresent() || sort.offset() > 0) {
      return Arrangement.of(plan);
    }
    List<Named> outputs =
        new ArrayList<>(
            plan instanceof Plan.Project project ? project.outputs() : plan.scope().named());
    String[] kept =
        IntStream.range(0, outputs.size()).mapToObj(Renderer::column).toArray(String[]::new);
    List<org.apache.spark.sql.Column> order = new ArrayList<>();
    for (SortKey key : sort.order()) {
      var column = functions.col(Renderer.column(outputs.size()));
      order.add(
          key.descending()
              ? (key.nullsFirst() ? column.desc_nulls_first() : column.desc_nulls_last())
              : (key.nullsFirst() ? column.asc_nulls_first() : column.asc_nulls_last()));
      outputs.add(key.value().as("(order)"));
    }
    int tasks = (int) (1 + bytes / HELD_BYTES_PER_TASK);
    return new Arrangement(
        sort.input().project(outputs),
        rows ->
            (Plans.isAtHand(sort.input()) ? rows.coalesce(tasks) : rows)
                .sortWithinPartitions(order.toArray(org.apache.spark.sql.Column[]::new))
                .selectExpr(kept));
  }

  public Map<Long, List<WrittenFile>> write(JavaRDD<InternalRow> rows) {
    Function<Made, Location> fileOf = made -> target.folder(made.group()).resolve(made.name());
    List<Made> names =
        Destination.write(
            target,
            () ->
                rows.mapPartitions(task()).collect().stream()
                    .map(parcel -> JavaSerialization.open(parcel, Made.class))
                    .toList(),
            fileOf);
    List<Footer> footers =
        Footer.read(names.stream().map(fileOf).map(ScanFile::whole).toList(), workspace.hadoop());
    List<Column> stored = ParquetField.columns(fields, columns);
    Map<Long, List<WrittenFile>> groups = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      groups
          .computeIfAbsent(names.get(i).group(), group -> new ArrayList<>())
          .add(footers.get(i).written(stored));
    }
    return groups;
  }

  private WriteTask task() {
    StructType schema = SparkTypes.struct(columns, fields);
    try {
      Job job = Job.getInstance(workspace.hadoop());
      OutputWriterFactory writers =
          new ParquetFileFormat()
              .prepareWrite(
                  workspace.spark(), job, scala.collection.immutable.Map$.MODULE$.empty(), schema);
      return new WriteTask(
          Destination.of(target, job.getConfiguration()), writers, schema, grouped());
    } catch (IOException e) {
      throw target.failure(e);
    }
  }
}
