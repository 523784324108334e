package io.varve.spark.job;

import static java.util.Map.entry;

import io.varve.Column;
import io.varve.spark.function.JavaFunctions;
import io.varve.spark.storage.HadoopProvider;
import io.varve.spark.syntax.SparkTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A session of one run's own. It has the caller's settings for storage and tuning, and Varve's for
 * whatever bears on a result.
 */
public final class Workspace {
  /** Whether to print each statement and its time. */
  private static final boolean TRACE = Boolean.getBoolean("varve.trace");

  private static final String PARTITIONS = "spark.sql.shuffle.partitions";

  /** Unless the caller has set them. */
  private static final Map<String, String> TUNING =
      Map.of(
          // A join whose partitions turn out smaller is hashed, which spares it two sorts.
          "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64m",
          // The JVM compiles no longer method, and hashing a row's columns makes one.
          "spark.sql.codegen.hugeMethodLimit", "8000");

  private static final long BYTES_PER_PARTITION = 8L << 20;

  private static final Map<String, String> FIXED =
      Map.ofEntries(
          entry("spark.sql.ansi.enabled", "true"),
          entry("spark.sql.ansi.doubleQuotedIdentifiers", "false"),
          entry("spark.sql.ansi.enforceReservedKeywords", "false"),
          entry("spark.sql.session.timeZone", "UTC"),
          entry("spark.sql.timestampType", "TIMESTAMP_LTZ"),
          entry("spark.sql.caseSensitive", "true"),
          entry("spark.sql.groupByOrdinal", "true"),
          entry("spark.sql.crossJoin.enabled", "true"),
          entry("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
          entry("spark.sql.mapKeyDedupPolicy", "EXCEPTION"),
          entry("spark.sql.chunkBase64String.enabled", "true"),
          entry("spark.sql.legacy.timeParserPolicy", "CORRECTED"),
          // Otherwise Spark would replace ${…} inside a user's text.
          entry("spark.sql.variable.substitute", "false"),
          entry("spark.sql.parser.escapedStringLiterals", "false"),
          entry("spark.sql.parser.quotedRegexColumnNames", "false"),
          // An inferred filter could evaluate an expression on a masked row.
          entry("spark.sql.constraintPropagation.enabled", "false"),
          entry("spark.sql.files.ignoreCorruptFiles", "false"),
          entry("spark.sql.files.ignoreMissingFiles", "false"),
          entry("spark.sql.legacy.parquet.nanosAsLong", "true"),
          entry("spark.sql.parquet.inferTimestampNTZ.enabled", "true"),
          entry("spark.sql.parquet.int96TimestampConversion", "false"),
          entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
          entry("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED"),
          entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
          entry("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"),
          entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
          entry("spark.sql.parquet.writeLegacyFormat", "false"),
          entry("spark.sql.parquet.fieldId.write.enabled", "true"),
          // Hadoop's checksum files go stale when others write, and cannot have a colon in a name.
          entry("fs.file.impl", RawLocalFileSystem.class.getName()),
          entry("fs.file.impl.disable.cache", "true"));

  /** For a few rows, compiling code and planning between stages take longer than the work. */
  private static final Map<String, String> FOR_FEW_ROWS =
      Map.of(
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.subexpressionElimination.enabled", "false");

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final Map<String, String> callers = new HashMap<>();
  private final int mostPartitions;
  private final Configuration hadoop;
  private int names;

  public Workspace(SparkSession caller) {
    spark = caller.newSession();
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    settings(caller).forEach(this::inherit);
    FIXED.forEach(this::fix);
    TUNING.forEach(
        (key, value) -> {
          if (!spark.sessionState().conf().contains(key)) {
            spark.conf().set(key, value);
          }
        });
    FOR_FEW_ROWS.keySet().forEach(key -> callers.put(key, spark.conf().get(key)));
    mostPartitions = spark.sessionState().conf().defaultNumShufflePartitions();
    HadoopProvider.reachBuckets(spark);
    hadoop = spark.sessionState().newHadoopConf();
    JavaFunctions.register(spark);
  }

  private void inherit(String key, String value) {
    if (key.startsWith("spark.sql.legacy.") && spark.conf().isModifiable(key)) {
      spark.conf().unset(key);
    } else if (!value.equals(spark.conf().get(key, null))) {
      spark.sessionState().conf().setConfString(key, value);
    }
  }

  /** A deprecated setting would make each task warn, even at its default. */
  private void fix(String key, String value) {
    if (!spark.conf().getOption(key).contains(value)) {
      spark.conf().set(key, value);
    }
  }

  private static Map<String, String> settings(SparkSession session) {
    Map<String, String> settings = new HashMap<>();
    for (var all = session.conf().getAll().iterator(); all.hasNext(); ) {
      var setting = all.next();
      settings.put(setting._1(), setting._2());
    }
    return settings;
  }

  public SparkSession spark() {
    return spark;
  }

  public JavaSparkContext context() {
    return context;
  }

  public Configuration hadoop() {
    return hadoop;
  }

  /** A name that no other view or function of the run has. */
  public String name(String kind) {
    return kind + names++;
  }

  /** How many tasks should share so many bytes. */
  public int partitions(long bytes) {
    return (int) Math.min(mostPartitions, 1 + bytes / BYTES_PER_PARTITION);
  }

  /**
   * Runs jobs on the rows of a query.
   *
   * @param bytes about how much the query reads
   */
  public <T> T run(
      String sql,
      UnaryOperator<Dataset<org.apache.spark.sql.Row>> finish,
      List<Column> columns,
      long bytes,
      Function<JavaRDD<InternalRow>, T> jobs) {
    long start = System.nanoTime();
    (Volume.isSmall(bytes) ? FOR_FEW_ROWS : callers).forEach(spark.conf()::set);
    spark.conf().set(PARTITIONS, partitions(bytes));
    try {
      return scoped(
          () -> {
            Dataset<org.apache.spark.sql.Row> frame = finish.apply(spark.sql(sql));
            SparkTypes.requireSame(frame.schema(), columns);
            JavaRDD<InternalRow> rows = frame.queryExecution().toRdd().toJavaRDD();
            return jobs.apply(
                bytes < BYTES_PER_PARTITION && rows.getNumPartitions() > 1
                    ? rows.coalesce(1)
                    : rows);
          });
    } finally {
      if (TRACE) {
        System.err.printf(Locale.ROOT, "-- %.1f ms%n%s;%n", (System.nanoTime() - start) / 1e6, sql);
      }
    }
  }

  /**
   * Does work under this session's settings, which tasks take from the thread's properties. If it
   * is interrupted, its jobs are cancelled.
   */
  public <T> T scoped(Supplier<T> work) {
    Option<SparkSession> active = SparkSession.getActiveSession();
    Map<String, @Nullable String> before = new HashMap<>();
    Map<String, String> properties = settings(spark);
    properties.keySet().removeIf(key -> !key.startsWith("spark.sql."));
    properties.forEach(
        (key, value) -> {
          before.put(key, context.getLocalProperty(key));
          context.setLocalProperty(key, value);
        });
    SparkSession.setActiveSession(spark);
    String tag = "varve-" + UUID.randomUUID();
    context.addJobTag(tag);
    try {
      return Failures.translating(work);
    } finally {
      context.removeJobTag(tag);
      if (Thread.currentThread().isInterrupted() && !spark.sparkContext().isStopped()) {
        context.cancelJobsWithTag(tag);
      }
      before.forEach(context::setLocalProperty);
      if (active.isDefined()) {
        SparkSession.setActiveSession(active.get());
      } else {
        SparkSession.clearActiveSession();
      }
    }
  }
}
