package io.varve.safety;

import io.varve.safety.Step.Command;
import io.varve.safety.Step.Extract;
import io.varve.safety.Step.Refresh;
import io.varve.safety.Step.Sql;
import io.varve.safety.Step.TrackExtracts;
import java.util.List;
import java.util.Map;

/**
 * A lake with work waiting, the action that does it, and what must hold once it is done.
 *
 * @param given the set-up, and then the change that the action finds
 * @param expected for each query, its rows in the order of their text
 */
record Scenario(
    String name, List<Step> given, Command action, Repeat repeat, Map<String, String> expected) {
  enum Repeat {
    /** Run again, it finds nothing left to do. */
    HARMLESS,
    /** It is run again only if it did not commit. */
    APPLIES_TWICE
  }

  private static final String BATCHES =
      "SELECT name, batch_id, status, strategy FROM varve_batches";
  private static final String VERSIONS = "SELECT id, v, day(validfrom), day(validto) FROM h";
  private static final String TWO_BATCHES = "h 1 published full, h 2 published incremental";
  private static final String REJECTS = "SELECT day(as_of), line FROM h_rejects";
  private static final String OBSERVED =
      "CREATE TABLE t AS SELECT *, DATE '2026-01-01' AS seen FROM VALUES (1, 'a'), (2, 'b') AS given(id, v)";
  private static final Step REJECTING =
      new Sql(
          "CREATE HISTORY h FROM SNAPSHOTS FILES '"
              + Step.EXTRACTS
              + "' KEY (id) OPTIONS (bad_rows = 'reject')");
  private static final String TOTALS =
      "CREATE OR REPLACE MATERIALIZED VIEW totals REFRESH POLICY INCREMENTAL STRICT"
          + " AS SELECT k, sum(n) AS total, max(n) AS most FROM t GROUP BY k";

  static final Scenario UPDATE =
      new Scenario(
          "UPDATE with deletion vectors and a checkpoint",
          List.of(
              new Sql(
                  """
                  CREATE TABLE t TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.checkpointInterval' = '1')
                  AS SELECT * FROM VALUES ('a', 1), ('b', 2), ('c', 3) AS given(k, n)""")),
          new Sql("UPDATE t SET n = n + 10 WHERE k = 'a'"),
          Repeat.APPLIES_TWICE,
          Map.of("SELECT * FROM t", "a 11, b 2, c 3"));

  static final Scenario INSERT =
      new Scenario(
          "INSERT into an old and a new partition",
          List.of(
              new Sql(
                  "CREATE TABLE t PARTITIONED BY (k) AS SELECT * FROM VALUES ('a', 1) AS given(k, n)")),
          new Sql("INSERT INTO t VALUES ('a', 1), ('b', 2)"),
          Repeat.APPLIES_TWICE,
          Map.of("SELECT * FROM t", "a 1, a 1, b 2"));

  static final Scenario VIEW =
      new Scenario(
          "refresh of a view with state",
          List.of(
              new Sql("CREATE TABLE t AS SELECT * FROM VALUES ('a', 1), ('b', 2) AS given(k, n)"),
              new Sql(TOTALS),
              new Sql("INSERT INTO t VALUES ('a', 10), ('c', 3)")),
          new Refresh(),
          Repeat.HARMLESS,
          Map.of(
              "SELECT * FROM totals",
              "a 11 10, b 2 2, c 3 3",
              BATCHES,
              "totals 1 published full, totals 2 published incremental"));

  static final Scenario HISTORY =
      new Scenario(
          "track of a new snapshot",
          List.of(
              new Extract("2026-01-01", "1,a 2,b"),
              new TrackExtracts(),
              new Extract("2026-01-02", "1,c 3,d")),
          new TrackExtracts(),
          Repeat.HARMLESS,
          Map.of(VERSIONS, "1 a 1 2, 1 c 2 null, 2 b 1 2, 3 d 2 null", BATCHES, TWO_BATCHES));

  static final Scenario REJECTION =
      new Scenario(
          "track that rejects a row",
          List.of(
              new Extract("2026-01-01", "1,a 2,b"),
              REJECTING,
              new Extract("2026-01-02", "1,b 2,x,x")),
          new TrackExtracts(),
          Repeat.HARMLESS,
          Map.of(
              VERSIONS, "1 a 1 2, 1 b 2 null, 2 b 1 null", REJECTS, "2 3", BATCHES, TWO_BATCHES));

  /** One of each kind of table. The others commit through the same code. */
  static final List<Scenario> CENTRAL = List.of(UPDATE, VIEW, HISTORY);

  static List<Scenario> all() {
    return List.of(
        UPDATE,
        INSERT,
        VIEW,
        HISTORY,
        new Scenario(
            "track of a late and a new snapshot",
            List.of(
                new Extract("2026-01-02", "1,a 2,b"),
                new TrackExtracts(),
                new Extract("2026-01-01", "1,a 2,x"),
                new Extract("2026-01-03", "1,c 3,d")),
            new TrackExtracts(),
            Repeat.HARMLESS,
            Map.of(
                VERSIONS,
                "1 a 1 3, 1 c 3 null, 2 b 2 3, 2 x 1 2, 3 d 3 null",
                BATCHES,
                TWO_BATCHES)),
        new Scenario(
            "first track",
            List.of(new Extract("2026-01-01", "1,a")),
            new TrackExtracts(),
            Repeat.HARMLESS,
            Map.of(VERSIONS, "1 a 1 null", BATCHES, "h 1 published full")),
        new Scenario(
            "CREATE of a view",
            List.of(new Sql("CREATE TABLE t AS SELECT 'a' AS k, 1 AS n")),
            new Sql(TOTALS + "; REFRESH MATERIALIZED VIEW totals"),
            Repeat.HARMLESS,
            Map.of("SELECT * FROM totals", "a 1 1", BATCHES, "totals 1 published full")),
        new Scenario(
            "DROP TABLE",
            List.of(new Sql("CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u (n INT)")),
            new Sql("DROP TABLE IF EXISTS t"),
            Repeat.HARMLESS,
            Map.of("SHOW TABLES", "u table")),
        new Scenario(
            "refresh of a history of a table's snapshots",
            List.of(
                new Sql(OBSERVED),
                new Sql("CREATE HISTORY h FROM SNAPSHOTS t KEY (id) AS OF seen"),
                new Sql("INSERT INTO t VALUES (1, 'c', DATE '2026-01-02')")),
            new Sql("REFRESH HISTORY h"),
            Repeat.HARMLESS,
            Map.of(VERSIONS, "1 a 1 2, 1 c 2 null, 2 b 1 2", BATCHES, TWO_BATCHES)),
        new Scenario(
            "refresh of a history of events",
            List.of(
                new Sql(OBSERVED),
                new Sql(
                    "CREATE HISTORY h FROM EVENTS t KEY (id) AS OF seen DELETE WHEN v = 'gone'"),
                new Sql(
                    "INSERT INTO t VALUES (1, 'c', DATE '2026-01-02'), (2, 'gone', DATE '2026-01-03')")),
            new Refresh(),
            Repeat.HARMLESS,
            Map.of(VERSIONS, "1 a 1 2, 1 c 2 null, 2 b 1 3", BATCHES, TWO_BATCHES)),
        new Scenario(
            "refresh of a history of commits",
            List.of(
                new Sql(OBSERVED),
                new Sql("CREATE HISTORY h FROM COMMITS t KEY (id)"),
                new Sql("UPDATE t SET v = 'c' WHERE id = 1")),
            new Refresh(),
            Repeat.HARMLESS,
            Map.of(
                "SELECT id, v, isactive FROM h",
                "1 a false, 1 c true, 2 b true",
                BATCHES,
                TWO_BATCHES)),
        new Scenario(
            "FREEZE",
            List.of(new Extract("2026-01-01", "1,a"), new TrackExtracts()),
            new Sql("FREEZE HISTORY h"),
            Repeat.HARMLESS,
            Map.of(VERSIONS, "1 a 1 null", BATCHES, "h 1 frozen full")),
        REJECTION,
        new Scenario(
            "RETRACT",
            List.of(
                new Extract("2026-01-01", "1,a"),
                new Extract("2026-01-02", "1,b 2,x,x"),
                REJECTING),
            new Sql("ALTER HISTORY h RETRACT '2026-01-02'"),
            Repeat.APPLIES_TWICE,
            Map.of(VERSIONS, "1 a 1 null", BATCHES, TWO_BATCHES)),
        new Scenario(
            "ERASE",
            List.of(
                new Extract("2026-01-01", "1,a 2,b"),
                new Extract("2026-01-02", "1,a 2,x,x"),
                REJECTING),
            new Sql("ALTER HISTORY h ERASE WHERE id = '2'"),
            Repeat.HARMLESS,
            Map.of(
                VERSIONS,
                "1 a 1 null",
                REJECTS,
                "",
                BATCHES,
                "h 1 published full, h 2 published full")));
  }

  @Override
  public String toString() {
    return name;
  }
}
