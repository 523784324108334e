package io.varve.conformance;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Real Spark with delta-spark: one local session, started on first use and shared by all tests. */
public final class Spark {
  private static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
          .config(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
          .config(
              "spark.sql.warehouse.dir", Path.of("target", "warehouse").toAbsolutePath().toString())
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.datetime.java8API.enabled", true)
          // The defaults suit a cluster, and make each tiny query take seconds.
          .config("spark.sql.shuffle.partitions", 1)
          .config("spark.databricks.delta.snapshotPartitions", 1)
          .config("spark.sql.codegen.wholeStage", false)
          .config("spark.buffer.pageSize", "2m")
          // With a class loader for each session, no generated code would be used twice.
          .config("spark.sql.artifact.isolation.enabled", false)
          .config("spark.sql.codegen.cache.maxEntries", 2000)
          // Spark prints each plan for a UI that is not there.
          .config("spark.sql.ui.explainMode", "simple")
          .config("spark.shuffle.compress", false)
          .config("spark.broadcast.compress", false)
          .getOrCreate();

  /** For Spark's own statements only, so that Varve's engine still meets Spark's defaults. */
  private static final Map<String, String> FOR_FEW_ROWS =
      Map.of("spark.sql.codegen.factoryMode", "NO_CODEGEN", "spark.sql.adaptive.enabled", "false");

  private Spark() {}

  public static SparkSession session() {
    return SESSION;
  }

  /** How Spark SQL names the Delta table in a folder. */
  public static String table(Path folder) {
    return "delta.`" + folder.toAbsolutePath() + "`";
  }

  /** Runs a statement and returns its rows. */
  public static List<Row> sql(String statement) {
    FOR_FEW_ROWS.forEach(SESSION.conf()::set);
    try {
      return rows(SESSION.sql(statement));
    } finally {
      FOR_FEW_ROWS.keySet().forEach(SESSION.conf()::unset);
    }
  }

  /** The latest rows of the Delta table in a folder. */
  public static ZSet<Row> read(Path folder) {
    return ZSet.fromBag(sql("SELECT * FROM " + table(folder)));
  }

  public static List<Row> rows(Dataset<org.apache.spark.sql.Row> result) {
    List<Column> columns = columns(result.schema());
    return result.collectAsList().stream().map(row -> row(row, columns)).toList();
  }

  public static List<Column> columns(StructType schema) {
    return Stream.of(schema.fields()).map(Spark::column).toList();
  }

  private static Column column(StructField field) {
    return new Column(field.name(), Type.parse(field.dataType().asNullable().sql()));
  }

  private static Row row(org.apache.spark.sql.Row row, List<Column> columns) {
    return Row.of(
        columns,
        IntStream.range(0, columns.size())
            .mapToObj(i -> value(row.get(i), columns.get(i).type()))
            .toArray());
  }

  static Object value(Object value, Type type) {
    if (value == null) {
      return null;
    } else if (type instanceof Type.Struct struct) {
      return row((org.apache.spark.sql.Row) value, struct.fields());
    } else if (type instanceof Type.ArrayOf array) {
      return CollectionConverters.asJava((scala.collection.Seq<?>) value).stream()
          .map(element -> value(element, array.element()))
          .toList();
    } else if (type instanceof Type.MapOf map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      CollectionConverters.asJava((scala.collection.Map<?, ?>) value)
          .forEach((k, v) -> entries.put(value(k, map.key()), value(v, map.value())));
      return entries;
    }
    return value instanceof byte[] bytes ? Bytes.of(bytes) : value;
  }
}
