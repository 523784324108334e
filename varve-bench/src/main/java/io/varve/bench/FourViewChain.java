package io.varve.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The peer: freeze-and-squash written by hand for DuckDB, as one statement. It selects and hashes
 * the new snapshot, adds the boundary, keeps the transitions with LAG, maps them into intervals
 * with LEAD, and writes the history anew as one Parquet file. It makes no Delta commit, and does
 * not check for duplicate keys.
 */
final class FourViewChain {
  static final String DATA =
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

  /**
   * The history of the first months, from all their snapshots at once. LAG compares a 64-bit hash,
   * and only the transitions get their SHA-256.
   */
  static void replay(Duck duck, Path extracts, int months, Path history) throws SQLException {
    String snapshots =
        IntStream.rangeClosed(1, months)
            .mapToObj(
                month ->
                    "SELECT *, "
                        + month
                        + " AS m FROM "
                        + Duck.quoted(LoanBook.file(extracts, month)))
            .collect(joining(" UNION ALL "));
    String dates =
        IntStream.rangeClosed(1, months)
            .mapToObj(month -> "DATE '" + LoanBook.date(month) + "'")
            .collect(joining(", ", "[", "]"));
    duck.write(
        """
        WITH s AS NOT MATERIALIZED (%2$s),
        n AS (SELECT loan_id, m, hash(%1$s) AS h FROM s),
        w AS (SELECT loan_id, m, (lag(h) OVER k, lag(m) OVER k) IS DISTINCT FROM (h, m - 1) AS opens,
          lead(m) OVER k IS DISTINCT FROM m + 1 AS leaves FROM n WINDOW k AS (PARTITION BY loan_id ORDER BY m)),
        c AS (SELECT loan_id, m, opens, leaves FROM w WHERE opens OR leaves),
        v AS (SELECT loan_id, m, opens, CASE WHEN leaves THEN m + 1 WHEN lead(opens) OVER k THEN lead(m) OVER k ELSE lead(m) OVER k + 1 END AS until
          FROM c WINDOW k AS (PARTITION BY loan_id ORDER BY m))
        SELECT %1$s, %3$s[m] AS validfrom, %3$s[until] AS validto, until > %4$s AS isactive, %5$s AS hashdiff
        FROM s JOIN (FROM v WHERE opens) USING (loan_id, m)"""
            .formatted(DATA, snapshots, dates, months, HASHDIFF),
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
