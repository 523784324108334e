package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Deployment;
import io.varve.Lake;
import io.varve.Location;
import io.varve.spark.SparkLake;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deployments and UNIQUE on Spark, and what delta-spark makes of a cleaned log. */
class OperatingOnSparkTest {
  @Test
  void aDeployedViewKeepsItsConstraintAndACleanedLogStaysReadable(@TempDir Path folder)
      throws IOException {
    Path models =
        Files.writeString(
            folder.resolve("models.sql"),
            """
        CREATE MATERIALIZED VIEW v (CONSTRAINT one UNIQUE (id)) AS TABLE t;
        CREATE TABLE t (id INT) TBLPROPERTIES (delta.checkpointInterval = 2, delta.logRetentionDuration = 'interval 0 seconds')""");
    try (Lake lake = SparkLake.open(Spark.session(), folder.resolve("lake").toString())) {
      lake.deploy(new Deployment(Location.of(models), Map.of(), false, false));
      lake.sql(
          "INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); REFRESH MATERIALIZED VIEW v; INSERT INTO t VALUES (2)");
      assertThatThrownBy(lake::refresh).hasMessageContaining("constraint one");
      assertThat(lake.vacuum(Optional.empty(), false).get(0).logFiles()).isEqualTo(2);
      assertThat(Spark.read(folder.resolve("lake/t"))).isEqualTo(ZSet.fromBag(lake.sql("TABLE t")));
    }
  }
}
