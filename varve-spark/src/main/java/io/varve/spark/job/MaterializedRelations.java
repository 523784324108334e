package io.varve.spark.job;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.engine.RowSink;
import io.varve.engine.render.Renderer;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.spark.syntax.JavaValues;
import io.varve.spark.syntax.SparkTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a run holds, as blocks in the executors' caches.
 *
 * <p>Spark computes a lost partition again, and a plan that draws random numbers or adds doubles
 * may then give other rows. So each read is checked against a tally of the first evaluation.
 */
public final class MaterializedRelations implements AutoCloseable {
  /** Each task carries the recipes of all that its rows were made from. This bounds the chain. */
  private static final int DEEPEST = 12;

  private static final int BLOCKS_PER_LOADED_PARTITION = 16;

  /**
   * @param depth how many materialized plans, one upon the other, it takes to compute the rows
   *     again
   */
  private record Stored(long bytes, int depth, Runnable release) {}

  private final Workspace workspace;
  private final Map<String, Stored> holdings = new HashMap<>();

  public MaterializedRelations(Workspace workspace) {
    this.workspace = workspace;
  }

  public long bytes(Plan.Materialized materialized) {
    return stored(materialized).bytes();
  }

  private Stored stored(Plan.Materialized materialized) {
    return requireNonNull(holdings.get(materialized.name()), materialized.name() + " was released");
  }

  public Plan.Materialized materialize(Plan plan, JavaRDD<InternalRow> rows) {
    int depth = 1 + depth(plan);
    JavaRDD<byte[]> blocks = Block.pack(rows, SparkTypes.positional(plan.columns()));
    blocks.persist(StorageLevel.MEMORY_AND_DISK());
    // Without its recipe, losing a partition fails the run. A local master loses none.
    boolean forget = depth > DEEPEST || workspace.context().isLocal();
    if (forget) {
      blocks.rdd().localCheckpoint();
    }
    Runnable release = () -> blocks.unpersist(false);
    try {
      Block.Tally[] tallies =
          blocks.mapPartitions(MaterializedRelations::tally).collect().stream()
              .map(parcel -> JavaSerialization.open(parcel, Block.Tally.class))
              .toArray(Block.Tally[]::new);
      return register(
          plan.columns(),
          blocks.mapPartitionsWithIndex((i, found) -> checked(found, tallies[i]), false),
          Stream.of(tallies).mapToLong(Block.Tally::rows).sum(),
          new Stored(
              Stream.of(tallies).mapToLong(Block.Tally::bytes).sum(), forget ? 0 : depth, release));
    } catch (Exception e) {
      release.run();
      throw e;
    }
  }

  /**
   * Names a plan's rows for one statement to read once. Unlike materialized ones, they are not
   * kept, checked or counted.
   */
  public Plan.Materialized defer(Plan plan, JavaRDD<InternalRow> rows, long bytes) {
    List<Column> columns = plan.columns();
    return register(
        columns,
        Block.pack(rows, SparkTypes.positional(columns)),
        0,
        new Stored(bytes, depth(plan), () -> {}));
  }

  private int depth(Plan plan) {
    return Plans.nodes(plan).stream()
        .mapToInt(
            node ->
                node instanceof Plan.Materialized materialized ? stored(materialized).depth() : 0)
        .max()
        .orElse(0);
  }

  private static Iterator<byte[]> tally(Iterator<byte[]> blocks) {
    Block.Tally tally = Block.Tally.NONE;
    while (blocks.hasNext()) {
      tally = tally.plus(blocks.next());
    }
    return List.of(JavaSerialization.of(tally)).iterator();
  }

  private static Iterator<byte[]> checked(Iterator<byte[]> blocks, Block.Tally first) {
    return new Iterator<>() {
      private Block.Tally seen = Block.Tally.NONE;

      @Override
      public boolean hasNext() {
        if (!blocks.hasNext() && !seen.equals(first)) {
          throw VarveException.retry(
              "Spark lost an intermediate result, and computing it again gave other rows", null);
        }
        return blocks.hasNext();
      }

      @Override
      public byte[] next() {
        byte[] block = blocks.next();
        seen = seen.plus(block);
        return block;
      }
    };
  }

  /** The rows wait in broadcasts, which the driver spills to disk and no executor's loss harms. */
  public Plan.Materialized load(List<Column> columns, Consumer<RowSink> source) {
    Loader loader = new Loader(columns);
    Runnable release = () -> loader.sent.forEach(block -> block.unpersist(false));
    try {
      source.accept(loader);
      loader.send();
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
    int partitions =
        Math.max(
            Math.min(loader.sent.size(), workspace.partitions(loader.tally.bytes())),
            loader.sent.size() / BLOCKS_PER_LOADED_PARTITION);
    List<Broadcast<byte[]>> sent = loader.sent;
    List<Integer> numbers = IntStream.range(0, sent.size()).boxed().toList();
    return workspace.scoped(
        () ->
            register(
                columns,
                workspace.context().parallelize(numbers, partitions).map(i -> sent.get(i).value()),
                loader.tally.rows(),
                new Stored(loader.tally.bytes(), 0, release)));
  }

  private final class Loader implements RowSink {
    private final List<Column> columns;
    private final Block block;
    private final List<Broadcast<byte[]>> sent = new ArrayList<>();
    private Block.Tally tally = Block.Tally.NONE;

    Loader(List<Column> columns) {
      this.columns = columns;
      this.block = new Block(SparkTypes.positional(columns));
    }

    @Override
    public void add(@Nullable Object[] values) {
      Object[] row = new Object[values.length];
      for (int i = 0; i < row.length; i++) {
        Object value = values[i];
        if (value != null) {
          row[i] = JavaValues.toSpark(value, columns.get(i).type());
        }
      }
      block.add(new GenericInternalRow(row));
      if (block.isFull()) {
        send();
      }
    }

    void send() {
      byte[] rows = block.take();
      tally = tally.plus(rows);
      sent.add(Failures.translating(() -> workspace.context().broadcast(rows)));
    }
  }

  private Plan.Materialized register(
      List<Column> columns, JavaRDD<byte[]> blocks, long rows, Stored kept) {
    SparkSession spark = workspace.spark();
    int width = columns.size();
    int partitions = workspace.partitions(kept.bytes());
    Dataset<org.apache.spark.sql.Row> frame =
        spark.baseRelationToDataFrame(
            new MaterializedRelation(
                spark,
                SparkTypes.positional(columns),
                blocks.flatMap(block -> Block.rows(block, width)),
                kept.bytes()));
    if (width == 0) {
      frame = frame.selectExpr(Renderer.outputs(List.of()));
    }
    String name = workspace.name("held");
    // Spark shuffles no input that it knows to be a single partition.
    (partitions == 1 || partitions < blocks.getNumPartitions() ? frame.coalesce(partitions) : frame)
        .createOrReplaceTempView(name);
    holdings.put(name, kept);
    return new Plan.Materialized(name, columns, rows);
  }

  public void release(Plan.Materialized materialized) {
    stored(materialized).release().run();
    holdings.remove(materialized.name());
    // The catalog's public method also searches the caller's cache for plans like this one.
    workspace.spark().sessionState().catalog().dropTempView(materialized.name());
  }

  @Override
  public void close() {
    holdings.values().forEach(holding -> holding.release().run());
    holdings.clear();
  }
}
