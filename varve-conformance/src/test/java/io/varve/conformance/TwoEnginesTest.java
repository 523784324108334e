package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Option;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Track;
import io.varve.Type;
import io.varve.Verification;
import io.varve.spark.SparkLake;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Either engine continues what the other wrote. */
class TwoEnginesTest {
  private static final int MONTHS = 3;

  /** What a lake ends with. */
  private record Tables(ZSet<Row> history, ZSet<Row> view) {}

  @TempDir Path folder;

  @Test
  void inTurnTheyEndAsEitherDoesAlone() throws IOException {
    Tables embedded = load("embedded", month -> false);
    assertThat(embedded.history().toBag())
        .map(row -> row.get("sk"))
        .hasSize(14)
        .doesNotHaveDuplicates();
    assertThat(embedded.view().toBag()).hasSize(3);
    assertThat(load("spark", month -> true)).isEqualTo(embedded);
    assertThat(load("in turn", month -> month == 2)).isEqualTo(embedded);
  }

  private Tables load(String name, Predicate<Integer> onSpark) throws IOException {
    Path place = folder.resolve(name);
    for (int month = 1; month <= MONTHS; month++) {
      try (Lake lake =
          onSpark.test(month)
              ? SparkLake.open(Spark.session(), place.toString())
              : Lake.open(place)) {
        lake.track(
            Track.of("h")
                .from(snapshot(month))
                .key("id")
                .type("amount", new Type.Decimal(18, 8))
                .type("rate", Type.DOUBLE)
                .type("due", Type.DATE)
                .type("seen", Type.TIMESTAMP)
                .option(Option.SURROGATE_KEY, "sk")
                .option(Option.DELETION_VECTORS, "true"));
        if (month == 1) {
          lake.sql(
              """
              CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS
              SELECT branch, count(*) AS n, sum(amount) AS total, avg(amount) AS mean
              FROM h WHERE isactive GROUP BY branch""");
        } else {
          Refresh refresh = lake.refresh(List.of("v")).stream().reduce((a, b) -> b).orElseThrow();
          assertThat(refresh.strategy()).isEqualTo(Refresh.Strategy.INCREMENTAL);
          assertThat(refresh.engine()).isEqualTo(onSpark.test(month) ? "spark" : "duckdb");
        }
      }
    }
    try (Lake lake = Lake.open(place)) {
      assertThat(lake.verify()).flatMap(Verification::problems).isEmpty();
      return new Tables(ZSet.fromBag(lake.sql("TABLE h")), ZSet.fromBag(lake.sql("TABLE v")));
    }
  }

  /** Eight keys. Each month one goes, one comes and two change, one of them from 0.0 to −0.0. */
  private Path snapshot(int month) throws IOException {
    List<String> lines = new ArrayList<>(List.of("id,branch,amount,rate,due,seen"));
    for (int id = month; id < month + 8; id++) {
      lines.add(
          "%s,%s,%s.00000001,%s,1500-02-0%s,1969-12-31 23:59:59.99999%s"
              .formatted(
                  id,
                  List.of("湖", "it's", "").get(id % 3),
                  id == 5 ? month : id,
                  id == 6 && month == 2 ? "-0.0" : "0.0",
                  1 + id % 9,
                  id % 10));
    }
    return Files.write(folder.resolve("2026-0" + month + ".csv"), lines);
  }
}
