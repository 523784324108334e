package io.varve.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/**
 * A Type 2 history by Delta's MERGE, tuned: the table has deletion vectors and a partition for its
 * open versions, one join by value finds the keys that changed, and only those are hashed and
 * merged.
 */
record TypeTwoMerge(DeltaSpark spark, Path table) {
  /** In the order of their names, as {@code hashdiff} takes them. */
  private static final List<String> COMPARED =
      List.of(
          "balance",
          "borrower",
          "branch",
          "officer",
          "opened",
          "product",
          "rate",
          "risk_grade",
          "status");

  /** Starts as a compact copy of a history. */
  void start(Path history) {
    spark.run(
        "CREATE TABLE %s USING delta PARTITIONED BY (isactive) TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT * FROM %s"
            .formatted(DeltaSpark.table(table), DeltaSpark.table(history)));
  }

  void add(Path snapshot, LocalDate date) {
    spark.run(
        """
        MERGE INTO %1$s t
        USING (
          SELECT c.*, CASE WHEN closes THEN c.loan_id END AS closed_id
          FROM (
            SELECT coalesce(s.loan_id, o.loan_id) AS loan_id, %3$s,
              s.loan_id IS NOT NULL AS present, o.loan_id IS NOT NULL AS known
            FROM parquet.`%2$s` s FULL JOIN (SELECT * FROM %1$s WHERE isactive) o ON s.loan_id = o.loan_id
            WHERE s.loan_id IS NULL OR o.loan_id IS NULL OR NOT (%4$s)) c
          LATERAL VIEW explode(array(true, false)) e AS closes
          WHERE CASE WHEN closes THEN known ELSE present END) s
        ON t.isactive AND t.loan_id = s.closed_id
        WHEN MATCHED THEN UPDATE SET validto = DATE '%5$s', isactive = false
        WHEN NOT MATCHED THEN INSERT (loan_id, %6$s, validfrom, validto, isactive, hashdiff)
          VALUES (s.loan_id, %3$s, DATE '%5$s', NULL, true, sha2(concat_ws('', %7$s), 256))"""
            .formatted(
                DeltaSpark.table(table),
                snapshot,
                each(name -> "s." + name, ", "),
                each(name -> "s." + name + " <=> o." + name, " AND "),
                date,
                String.join(", ", COMPARED),
                each(TypeTwoMerge::field, ", ")));
  }

  private static String each(Function<String, String> spell, String separator) {
    return COMPARED.stream().map(spell).collect(joining(separator));
  }

  private static String field(String name) {
    String text = "CAST(s." + name + " AS STRING)";
    if (name.equals("balance") || name.equals("rate")) {
      text = "rtrim('.', rtrim('0', " + text + "))";
    }
    return "concat('%s:%s', octet_length(%3$s), ':', %3$s)".formatted(name.length(), name, text);
  }
}
