package io.varve.spark;

import static java.util.stream.Collectors.joining;

import io.varve.Problem;
import io.varve.VarveException;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.spark.job.Failures;
import io.varve.spark.job.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Gives each run a private session on one Spark application. */
final class SparkEngine implements Engine {
  private static final String LOOPBACK = "127.0.0.1";

  private final SparkSession spark;

  private SparkEngine(SparkSession spark) {
    this.spark = spark;
  }

  static SparkEngine on(SparkSession spark) {
    if (spark.getClass().getName().contains(".connect.")) {
      throw VarveException.usage(
          "a Spark Connect session cannot run Varve's tasks",
          "run Varve in the driver, with spark-submit or --jars");
    }
    return new SparkEngine(spark);
  }

  /** A session that this starts serves every lake of the JVM, and ends with it. */
  static synchronized SparkEngine start(Optional<String> master) {
    if (SparkSession.getActiveSession().isDefined()
        || SparkSession.getDefaultSession().isDefined()) {
      return on(SparkSession.active());
    }
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "varve");
    String url = master.orElse(conf.get("spark.master", "local[*]"));
    conf.setMaster(url).setIfMissing("spark.ui.enabled", "false");
    // Otherwise each sort and each hash table of a few rows clears tens of megabytes.
    conf.setIfMissing("spark.buffer.pageSize", "2m");
    if (!url.matches("local(\\[.*)?")) {
      conf.setIfMissing("spark.jars", taskJars());
    }
    if (url.startsWith("local")) {
      conf.setIfMissing("spark.driver.host", LOOPBACK);
      conf.setIfMissing("spark.driver.bindAddress", LOOPBACK);
    }
    try {
      return on(SparkSession.builder().config(conf).getOrCreate());
    } catch (Exception e) {
      throw new VarveException(
          VarveException.Kind.USAGE,
          List.of(
              new Problem(
                  "cannot start Spark on " + url + ": " + Failures.fact(e),
                  "give --master a URL such as local[4] or spark://host:7077")),
          e);
    }
  }

  /** Those with the classes that tasks use. Spark has the others. */
  private static String taskJars() {
    return Stream.of(SparkEngine.class, Session.class)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
        .filter(location -> location.endsWith(".jar"))
        .distinct()
        .collect(joining(","));
  }

  @Override
  public Session open() {
    return Failures.translating(() -> new SparkEngineSession(new Workspace(spark)));
  }

  @Override
  public void close() {}
}
