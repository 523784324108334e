package io.varve.bench;

import io.varve.Column;
import io.varve.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/**
 * One view in Flink SQL, on a cluster within this process. Its state is on the heap, and it stores
 * neither checkpoints nor its result. A phase ends when the result's digest is that of Varve's
 * rows.
 */
final class FlinkPeer {
  private static final int PATIENCE_MINUTES = 2;
  private static final AtomicLong DIGEST = new AtomicLong();
  private static final Semaphore CHANGE = new Semaphore(0);

  private FlinkPeer() {}

  /**
   * Lines of a row's kind and its values, with tabs between. Phase 0 is the first rows, and 1 the
   * change.
   */
  static Path file(Path folder, String table, int phase) {
    return folder.resolve(table + phase + ".tsv");
  }

  /** Takes the folder of the files, the query, and the digests before and after the change. */
  public static void main(String[] arguments) throws Exception {
    // The cluster's threads would keep a failed process alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              thread.getThreadGroup().uncaughtException(thread, failure);
              System.exit(1);
            });
    long start = System.nanoTime();
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(
            Runtime.getRuntime().availableProcessors(),
            Configuration.fromMap(
                Map.of(
                    "rest.bind-address",
                    "127.0.0.1",
                    "rest.bind-port",
                    "0",
                    "jobmanager.bind-host",
                    "127.0.0.1",
                    "taskmanager.bind-host",
                    "127.0.0.1",
                    "pipeline.object-reuse",
                    "true",
                    "execution.buffer-timeout.interval",
                    "5 ms")));
    StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
    FiveViews.TABLES.forEach(table -> define(flink, tables, arguments[0], table));
    tables
        .toChangelogStream(
            tables.sqlQuery(
                arguments[1].replace("GROUP BY 1, 2", "GROUP BY o_custkey, year(o_orderdate)")))
        .map(FlinkPeer::take)
        .sinkTo(new DiscardingSink<>());
    JobClient job = flink.executeAsync();
    await(job, Long.parseLong(arguments[2]));
    long built = System.nanoTime();
    CHANGE.release(FiveViews.TABLES.size());
    await(job, Long.parseLong(arguments[3]));
    FlinkBenchmark.print((built - start) / 1e9, (System.nanoTime() - built) / 1e9);
    job.getJobExecutionResult().get();
  }

  private static void define(
      StreamExecutionEnvironment flink,
      StreamTableEnvironment tables,
      String folder,
      String table) {
    List<Column> columns = Tpch.columns(table);
    Schema.Builder schema = Schema.newBuilder();
    columns.forEach(column -> schema.column(column.name(), column.type().toString()));
    TypeInformation<Row> type =
        Types.ROW_NAMED(
            columns.stream().map(Column::name).toArray(String[]::new),
            columns.stream()
                .map(column -> carrier(column.type()))
                .toArray(TypeInformation<?>[]::new));
    FlatMapFunction<Integer, Row> read = (phase, out) -> emit(Path.of(folder), table, phase, out);
    tables.createTemporaryView(
        table,
        tables.fromChangelogStream(
            flink.fromData(0, 1).setParallelism(1).flatMap(read, type).setParallelism(1),
            schema.build()));
  }

  private static TypeInformation<?> carrier(Type type) {
    return Map.<Type, TypeInformation<?>>of(
            Type.INT,
            Types.INT,
            Type.BIGINT,
            Types.LONG,
            Type.DATE,
            Types.LOCAL_DATE,
            Type.STRING,
            Types.STRING)
        .getOrDefault(type, Types.BIG_DEC);
  }

  private static void emit(Path folder, String table, int phase, Collector<Row> out)
      throws IOException, InterruptedException {
    CHANGE.acquire(phase);
    Map<Type, Function<String, Object>> parsers =
        Map.of(
            Type.INT,
            Integer::valueOf,
            Type.BIGINT,
            Long::valueOf,
            Type.DATE,
            LocalDate::parse,
            Type.STRING,
            text -> text);
    List<Function<String, Object>> columns =
        Tpch.columns(table).stream()
            .map(column -> parsers.getOrDefault(column.type(), BigDecimal::new))
            .toList();
    try (Stream<String> lines = Files.lines(file(folder, table, phase))) {
      lines.forEach(
          line -> {
            String[] cells = line.split("\t", -1);
            Row row = Row.withPositions(RowKind.valueOf(cells[0]), columns.size());
            for (int i = 0; i < columns.size(); i++) {
              row.setField(i, columns.get(i).apply(cells[i + 1]));
            }
            out.collect(row);
          });
    }
  }

  private static Long take(Row row) {
    long digest = RowDigest.of(row.getArity(), row::getField);
    return DIGEST.addAndGet(
        row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER
            ? digest
            : -digest);
  }

  private static void await(JobClient job, long digest) throws Exception {
    Future<?> end = job.getJobExecutionResult();
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(PATIENCE_MINUTES);
    while (DIGEST.get() != digest) {
      if ((end.isDone() || System.nanoTime() > deadline) && DIGEST.get() != digest) {
        end.get(1, TimeUnit.SECONDS);
        throw new IllegalStateException("Flink's rows are not Varve's");
      }
      Thread.sleep(1);
    }
  }
}
