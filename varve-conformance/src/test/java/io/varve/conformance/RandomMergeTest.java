package io.varve.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.Lake;
import io.varve.VarveException;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random MERGE statements leave the rows that delta-spark leaves, or fail where it does. {@code
 * -Dmerges=N} runs more.
 */
class RandomMergeTest extends BothEngines {
  private final Random random = new Random(Long.getLong("varve.seed", 1));

  @Test
  void agreesWithDeltaSpark() {
    String rows = rows(10, 8);
    spark("CREATE TABLE $t USING delta AS SELECT * FROM " + rows);
    embedded.sql("CREATE TABLE ours AS SELECT * FROM " + rows);
    for (int i = 0; i < Integer.getInteger("merges", 4); i++) {
      String merge = merge();
      Lake lake = i % 4 == 3 ? onSpark : embedded;
      Throwable theirs = catchThrowable(() -> spark("MERGE INTO $t" + merge));
      Throwable ours = catchThrowable(() -> lake.sql("MERGE INTO ours" + merge));
      if (theirs == null) {
        assertThat(ours).as(merge).isNull();
      } else {
        assertThat(theirs).as(merge).hasMessageContaining("MULTIPLE_SOURCE_ROW");
        assertThat(ours)
            .as(merge)
            .isInstanceOfSatisfying(
                VarveException.class,
                e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA));
      }
      assertThat(texts(embedded.sql("TABLE ours")))
          .as(merge)
          .isEqualTo(texts(embedded.sql("TABLE t")));
    }
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  private String value(int bound) {
    return random.nextInt(8) == 0 ? "CAST(NULL AS INT)" : String.valueOf(random.nextInt(bound));
  }

  private String rows(int count, int keys) {
    return Stream.generate(() -> "(" + value(keys) + ", " + value(4) + ", " + value(4) + ")")
        .limit(count)
        .collect(joining(", ", "VALUES ", " AS given(k, a, b)"));
  }

  private String merge() {
    String clauses = "";
    while (clauses.isEmpty()) {
      clauses =
          clauses(
                  "MATCHED",
                  () -> pick("s.a > t.a", "t.b IS NULL", "s.b <> 1"),
                  () ->
                      pick(
                          "DELETE",
                          "UPDATE SET *",
                          "UPDATE SET a = s.a + t.b",
                          "UPDATE SET t.a = t.b, b = t.a",
                          "UPDATE SET k = s.k + 1"))
              + clauses(
                  "NOT MATCHED",
                  () -> pick("s.a < 2", "s.k IS NOT NULL"),
                  () -> pick("INSERT *", "INSERT (k, b) VALUES (s.k, s.a * 2)"))
              + clauses(
                  "NOT MATCHED BY SOURCE",
                  () -> pick("t.a = 1", "t.k > 5"),
                  () ->
                      pick("DELETE", "UPDATE SET b = coalesce(t.b, 0) + 1", "UPDATE SET a = NULL"));
    }
    return " t USING (SELECT * FROM "
        + rows(4, 10)
        + ") s ON "
        + pick(
            "t.k = s.k",
            "t.k = s.k",
            "t.k <=> s.k",
            "t.k = s.k AND t.a > 0",
            "t.k = s.k AND s.a <> t.a")
        + clauses;
  }

  /** Only the last of a kind may lack a condition. */
  private String clauses(String kind, Supplier<String> condition, Supplier<String> action) {
    int count = random.nextInt(3);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                " WHEN "
                    + kind
                    + (i < count - 1 || random.nextBoolean() ? " AND " + condition.get() : "")
                    + " THEN "
                    + action.get())
        .collect(joining());
  }
}
