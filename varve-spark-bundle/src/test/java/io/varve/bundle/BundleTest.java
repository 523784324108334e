package io.varve.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar, as a cluster meets it. */
class BundleTest {
  private static final String JAR =
      Path.of("target/varve-spark-bundle.jar").toAbsolutePath().toString();
  private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();
  private static final String QUICK = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  @Test
  void everyClassHasANameOfVarves() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("io/varve/spark/SparkLake.class")
          .filteredOn(name -> !name.startsWith("io/varve/") || name.contains("duckdb"))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"2.13,4.1.4", "2.12,3.5.9"})
  void runsOnAnExecutorProcess(String scala, String release) throws Exception {
    Path home = Path.of("target", "spark-" + release).toAbsolutePath();
    run(
        Map.of(),
        "mvn",
        "-q",
        "-f",
        Path.of("src/test/spark/pom.xml").toAbsolutePath().toString(),
        "-Dscala=" + scala,
        "-Drelease=" + release,
        "-DoutputDirectory=" + home.resolve("jars"),
        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies");
    String script =
        """
        CREATE TABLE t (loan_id INT, branch STRING, commitment DECIMAL(18,2), status STRING, risk_grade INT)
          TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 2);
        COPY INTO t FROM '%s';
        CREATE MATERIALIZED VIEW v PARTITIONED BY (late) REFRESH POLICY INCREMENTAL STRICT AS
          SELECT status <> 'Current' AS late, count(*) AS loans FROM t WHERE loan_id < 1004 GROUP BY 1;
        UPDATE t SET status = '30 DPD' WHERE loan_id = 1001;
        REFRESH MATERIALIZED VIEW v;
        SELECT * FROM v ORDER BY late;

        CREATE TABLE s AS SELECT id, repeat('x', 4000) AS note, DATE '2026-01-31' AS seen FROM range(10000);
        CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF seen;
        INSERT INTO s SELECT id, CASE WHEN id = 5 THEN 'new' ELSE note END, DATE '2026-02-28' FROM s WHERE id > 0;
        REFRESH HISTORY h;
        SELECT id AS closed FROM h WHERE NOT isactive ORDER BY id"""
            .formatted(EXAMPLES.resolve("loans/loans_2026-01-31.csv"));

    String printed =
        run(
            Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", scala),
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            QUICK,
            "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
            "--add-opens=java.base/java.net=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
            "-cp",
            home.resolve("jars") + "/*",
            "org.apache.spark.deploy.SparkSubmit",
            "--master=local-cluster[1,1,1024]",
            "--conf=spark.serializer=org.apache.spark.serializer.KryoSerializer",
            "--conf=spark.executor.extraJavaOptions=" + QUICK,
            JAR,
            "--engine=spark",
            "--format=csv",
            "sql",
            script);

    assertThat(printed).isEqualTo("late,loans\nfalse,2\ntrue,1\nclosed\n0\n5\n");
    assertThat(folder.resolve("lake/t/_delta_log/00000000000000000002.checkpoint.parquet"))
        .exists();
  }

  /** {@code -Dpython} names an interpreter that has pyspark. */
  @Test
  @EnabledIfSystemProperty(named = "python", matches = ".+")
  void thePySparkExampleRuns() throws Exception {
    String python = System.getProperty("python");
    String printed =
        run(
            Map.of("PYSPARK_PYTHON", python, "SPARK_SUBMIT_OPTS", QUICK),
            python,
            EXAMPLES.resolve("pyspark/loans.py").toString(),
            JAR,
            EXAMPLES.resolve("loans").toString(),
            "lake");
    assertThat(printed).isEqualTo(Files.readString(EXAMPLES.resolve("pyspark/output.txt")));
  }

  /** Returns what the command prints, once it has succeeded. */
  private String run(Map<String, String> environment, String... command) throws Exception {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    int exit = builder.start().waitFor();
    List<String> complaints =
        Files.readAllLines(err).stream().filter(line -> !line.contains(" INFO ")).toList();
    assertThat(exit).as(Files.readString(out) + String.join("\n", complaints)).isZero();
    return Files.readString(out);
  }
}
