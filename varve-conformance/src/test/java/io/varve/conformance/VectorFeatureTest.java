package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Location;
import io.varve.Option;
import io.varve.Track;
import io.varve.Verification;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Deletion vectors come and go as a table feature. */
class VectorFeatureTest extends BothEngines {
  private static final String SET =
      "ALTER TABLE t SET TBLPROPERTIES (delta.enableDeletionVectors = %s)";

  private long version(String name) {
    return DeltaTable.at(Location.of(table(name))).latest().orElseThrow().version();
  }

  private JsonNode protocol(String name) throws IOException {
    return actions(name, version(name), "protocol").get(0);
  }

  private static List<String> features(JsonNode protocol, String side) {
    return protocol.path(side + "Features").valueStream().map(JsonNode::asText).toList();
  }

  private void assertDropped(String name) throws IOException {
    assertThat(protocol(name).get("minReaderVersion").asInt()).isEqualTo(1);
    assertThat(features(protocol(name), "writer"))
        .contains("checkpointProtection")
        .doesNotContain("deletionVectors");
    assertThat(table(name).resolve("_delta_log/%020d.checkpoint.parquet".formatted(version(name))))
        .exists();
  }

  @Test
  void columnMappingIsNamedForBothSidesOrNeither() throws IOException {
    spark("CREATE TABLE $t (id INT) USING delta");
    commit(
        1,
        "protocol",
        new ObjectMapper()
            .createObjectNode()
            .put("minReaderVersion", 1)
            .put("minWriterVersion", 6));
    embedded.sql(
        SET.formatted(true) + "; INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE id = 1");
    assertThat(features(protocol("t"), "reader")).containsExactly("deletionVectors");
    assertThat(features(protocol("t"), "writer"))
        .contains("identityColumns", "deletionVectors")
        .doesNotContain("columnMapping");
    assertThat(assertReadAsBySpark()).containsExactly("{2}");

    ObjectNode lopsided = (ObjectNode) protocol("t");
    lopsided.withArrayProperty("writerFeatures").add("columnMapping");
    commit(version("t") + 1, "protocol", lopsided);
    embedded.sql("INSERT INTO t VALUES (3)");
    assertThat(features(protocol("t"), "reader")).containsExactly("deletionVectors");
    assertThat(features(protocol("t"), "writer")).doesNotContain("columnMapping");
  }

  @Test
  void turningThemOffRewritesMaskedFilesAndChangesNoRow() throws IOException {
    spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true) AS SELECT id FROM range(0, 4, 1, 1)");
    embedded.sql("DELETE FROM t WHERE id = 1");
    assertThatThrownBy(() -> embedded.sql(SET.formatted(false)))
        .hasMessageContaining("change data feed");
    onSpark.sql(SET.formatted("false, delta.enableChangeDataFeed = false"));
    assertDropped("t");
    assertThat(embedded.changes("t", 1, 2).toBag()).isEmpty();
    assertThat(actions("t", 2, "add"))
        .singleElement()
        .matches(add -> !add.get("dataChange").asBoolean());
    assertThat(spark("SELECT * FROM $t VERSION AS OF 1")).hasSize(3);
    spark("INSERT INTO $t VALUES (4)");
    embedded.sql("INSERT INTO t VALUES (5)");
    assertThat(assertReadAsBySpark()).containsExactly("{0}", "{2}", "{3}", "{4}", "{5}");
  }

  @Test
  void aHistoryAndAViewDropThemToo() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    String view =
        "CREATE OR REPLACE MATERIALIZED VIEW v TBLPROPERTIES (delta.enableDeletionVectors = %s) AS SELECT id, x FROM t WHERE isactive";
    Files.writeString(in.resolve("2026-01-31.csv"), "id,x\n1,a\n2,a\n3,a\n4,a\n");
    embedded.track(Track.of("t").from(in).key("id").option(Option.DELETION_VECTORS, "true"));
    embedded.sql(view.formatted(true));
    Files.writeString(in.resolve("2026-02-28.csv"), "id,x\n1,b\n2,a\n3,a\n4,a\n");
    embedded.refresh();
    assertThat(actions("t", version("t"), "add")).anyMatch(add -> add.has("deletionVector"));

    embedded.track(Track.of("t").option(Option.DELETION_VECTORS, "false"));
    assertDropped("t");
    embedded.sql(view.formatted(false));
    assertDropped("v");
    assertThat(assertReadAsBySpark()).hasSize(5);
    assertThat(texts(Spark.read(table("v")).toBag()))
        .containsExactly("{1, b}", "{2, a}", "{3, a}", "{4, a}");

    embedded.sql(SET.formatted(true));
    Files.writeString(in.resolve("2026-03-31.csv"), "id,x\n1,b\n2,b\n3,a\n4,a\n");
    embedded.refresh();
    Files.writeString(in.resolve("2026-04-30.csv"), "id,x\n1,c\n2,b\n3,a\n4,a\n");
    embedded.track(Track.of("t").option(Option.DELETION_VECTORS, "false"));
    assertDropped("t");
    embedded.refresh();
    assertThat(assertReadAsBySpark()).hasSize(7);
    assertThat(embedded.verify()).flatMap(Verification::problems).isEmpty();
  }
}
