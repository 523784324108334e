package io.varve.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.stream.Stream;

/**
 * The peer: freeze-and-squash written by hand for DuckDB, as one statement. It selects and hashes
 * the new snapshot, adds the boundary, keeps the transitions with LAG, maps them into intervals
 * with LEAD, and writes the history anew as one Parquet file. It makes no Delta commit, and does
 * not check for duplicate keys.
 */
final class FourViewChain {
  private static final String DATA =
      "loan_id, borrower, branch, product, opened, balance, rate, status, risk_grade, officer";

  /** Varve's encoding, so that the results can be compared whole. */
  private static final String HASHDIFF =
      Stream.of(
              "balance",
              "borrower",
              "branch",
              "officer",
              "opened",
              "product",
              "rate",
              "risk_grade",
              "status")
          .map(FourViewChain::field)
          .collect(joining(", ", "sha256(concat(", "))"));

  private FourViewChain() {}

  private static String field(String name) {
    String text = name + "::VARCHAR";
    if (name.equals("balance") || name.equals("rate")) {
      text = "rtrim(rtrim(" + text + ", '0'), '.')";
    }
    return "'" + name.length() + ":" + name + "' || strlen(" + text + ") || ':' || " + text;
  }

  /** The history of the first snapshot. */
  static void start(Duck duck, Path snapshot, LocalDate date, Path history) throws SQLException {
    duck.write(
        "SELECT %s, DATE '%s' AS validfrom, NULL::DATE AS validto, true AS isactive, %s AS hashdiff FROM %s"
            .formatted(DATA, date, HASHDIFF, Duck.quoted(snapshot)),
        history);
  }

  static void add(Duck duck, Path frozen, Path snapshot, LocalDate date, Path history)
      throws SQLException {
    duck.write(
        """
        WITH n AS (SELECT %1$s, DATE '%2$s' AS validfrom, %3$s AS hashdiff FROM %4$s),
        b AS NOT MATERIALIZED (SELECT %1$s, validfrom, hashdiff FROM %5$s WHERE isactive),
        gone AS (SELECT %1$s, DATE '%2$s', 'deleted' FROM b ANTI JOIN %4$s USING (loan_id)),
        w AS (FROM n UNION ALL FROM b UNION ALL FROM gone),
        c AS (FROM w QUALIFY hashdiff IS DISTINCT FROM lag(hashdiff) OVER (PARTITION BY loan_id ORDER BY validfrom)),
        v AS (SELECT *, lead(validfrom) OVER (PARTITION BY loan_id ORDER BY validfrom) AS validto FROM c)
        SELECT %1$s, validfrom, validto, validto IS NULL AS isactive, hashdiff FROM v WHERE hashdiff <> 'deleted'
        UNION ALL FROM %5$s WHERE NOT isactive"""
            .formatted(DATA, date, HASHDIFF, Duck.quoted(snapshot), Duck.quoted(frozen)),
        history);
  }
}
