package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Deployment;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.Status;
import io.varve.duckdb.DuckDbProvider;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Guard;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Folders of definitions. */
class DeployTest extends LakeFixture {
  private void define(String file, String text) throws IOException {
    Path path = folder.resolve("models").resolve(file + ".sql");
    Files.createDirectories(path.getParent());
    Files.writeString(path, text);
  }

  private Deployment deployment(boolean prune, boolean dry) {
    return new Deployment(
        Location.of(folder.resolve("models")), Map.of("in", in.toString()), prune, dry);
  }

  private List<String> deploy(boolean prune, boolean dry) {
    return lake.deploy(deployment(prune, dry)).stream()
        .filter(step -> step.action() != Deployment.Action.KEEP)
        .map(step -> step.action() + " " + step.name())
        .toList();
  }

  private void isRefused(String... words) {
    List<Status> before = lake.status();
    assertThatThrownBy(() -> deploy(true, false)).hasMessageContainingAll(words);
    assertThat(lake.status()).isEqualTo(before);
  }

  @BeforeEach
  void defineAGraph() throws IOException {
    csv("2026-01-31.csv", "id,amt", "1,5", "2,7");
    define(
        "a/last",
        "\ufeff-- ${unused}\r\nCREATE MATERIALIZED VIEW IF NOT EXISTS gold.last REFRESH POLICY INCREMENTAL STRICT AS SELECT * FROM past WHERE isactive;");
    define("b", "CREATE HISTORY past FROM COMMITS total KEY (k); CREATE SCHEMA gold");
    define("c", "CREATE MATERIALIZED VIEW total AS SELECT 1 AS k, sum(amt) AS s FROM january");
    define("d", "CREATE VIEW january AS SELECT * FROM as_of(h, DATE '2026-01-31')");
    define(
        "e",
        "CREATE HISTORY h FROM SNAPSHOTS FILES '${in}' KEY (id) OPTIONS (type = 'amt=INT'); CREATE TABLE facts FROM FILES '${in}'; CREATE TABLE notes (a INT)");
  }

  @Test
  void aGraphIsCreatedInTheOrderOfItsReading() {
    List<String> preview = deploy(false, true);
    assertThat(folder.resolve("lake")).doesNotExist();
    assertThat(deploy(false, false))
        .isEqualTo(preview)
        .hasSize(7)
        .containsSubsequence(
            "CREATE h", "CREATE january", "CREATE total", "CREATE past", "CREATE gold.last");
    assertThat(rows("SELECT s FROM gold.last")).containsExactly("12");
    List<Status> before = lake.status();
    assertThat(deploy(true, false)).isEmpty();
    assertThat(lake.status()).isEqualTo(before);
  }

  @Test
  void aChangeReachesWhatReadsIt() throws IOException {
    deploy(false, false);
    define("d", "CREATE VIEW january AS SELECT * FROM h WHERE id = '1'");
    define("b", "CREATE HISTORY past FROM COMMITS total KEY (k) OPTIONS (surrogate_key = 'sk')");
    define("e", "CREATE TABLE notes (a INT, b INT)");
    assertThat(deploy(true, false))
        .containsExactly(
            "ALTER january", "REBUILD total", "RESTATE past", "REBUILD gold.last", "ALTER notes");
    assertThat(rows("SELECT s, sk IS NULL FROM gold.last")).containsExactly("5,false");
    assertThat(rows("SELECT count(*) FROM past")).containsExactly("2");
    assertThat(deploy(true, false)).isEmpty();
    verifies();
  }

  @Test
  void pruningDropsOnlyViewsThatNothingNeeds() throws IOException {
    deploy(false, false);
    lake.sql(
        "CREATE VIEW p AS SELECT s FROM total; CREATE MATERIALIZED VIEW x AS TABLE p; CREATE MATERIALIZED VIEW y AS TABLE x");
    assertThat(deploy(false, false)).isEmpty();
    assertThat(deploy(true, false)).containsExactly("DROP y", "DROP x", "DROP p");
    define("b", "");
    define("c", "");
    isRefused("past", "total");
  }

  @Test
  void nothingChangesUnlessEverythingFits() throws IOException {
    deploy(false, false);
    define("0", "CREATE TABLE early (n INT)");
    for (String[] fault :
        List.of(
            new String[] {"CREATE MATERIALIZED VIEW z AS SELECT nope FROM early", "z.sql", "nope"},
            new String[] {
              "CREATE VIEW z1 AS TABLE z2; CREATE MATERIALIZED VIEW z2 AS TABLE z1", "cycle"
            },
            new String[] {"CREATE HISTORY z FROM COMMITS early KEY (nope)", "nope"},
            new String[] {"CREATE VIEW total AS SELECT 1", "c.sql", "also defined"},
            new String[] {"CREATE VIEW z AS SELECT '${nope}'", "--var nope"},
            new String[] {"DROP TABLE notes", "no lasting definition"})) {
      define("z", fault[0]);
      isRefused(Arrays.copyOfRange(fault, 1, fault.length));
    }
    define("z", "");
    define("e", "CREATE TABLE notes (b INT)");
    isRefused("notes", "ALTER TABLE");
  }

  @Test
  void aRunThatCrashesBeforeAnyCommitIsFinishedByTheNext() throws IOException {
    define("p", "CREATE MATERIALIZED VIEW parent AS SELECT amt AS n0 FROM h");
    define("q", "CREATE MATERIALIZED VIEW star REFRESH POLICY INCREMENTAL STRICT AS TABLE parent");
    deploy(false, false);
    for (int survives = 0; survives < 3; survives++) {
      String column = "n" + (survives + 1);
      define(
          "p",
          "CREATE MATERIALIZED VIEW parent AS SELECT amt + "
              + survives
              + " AS "
              + column
              + " FROM h");
      define("r", "CREATE MATERIALIZED VIEW child AS SELECT sum(" + column + ") AS s FROM star");
      AtomicInteger left = new AtomicInteger(survives);
      Storage dying =
          new LocalDisk() {
            @Override
            public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
              if (file.toString().matches(".*/(parent|star|child)/_delta_log/.*json")
                  && left.getAndDecrement() <= 0) {
                throw new IOException("crashed");
              }
              super.putIfAbsent(file, content, guard);
            }
          };
      try (Lake mortal =
          Lake.open(
              Location.of(folder.resolve("lake")),
              Settings.defaults(),
              new DuckDbProvider(),
              dying)) {
        assertThatThrownBy(() -> mortal.deploy(deployment(false, false)))
            .hasMessageContaining("crashed");
      }
      assertThat(deploy(false, false)).hasSize(3 - survives);
      assertThat(rows("TABLE child")).containsExactly(String.valueOf(12 + 2 * survives));
    }
  }

  @Test
  void aVariableStaysTextWithinQuotes() throws IOException {
    define(
        "f",
        "CREATE VIEW quoted AS SELECT '${text}' AS a, \"<${text}>\" AS `${name}`, 1${sum} AS c /* ${text} */");
    String text = "O'Brien \"C:\\new\" */ ${in}";

    lake.deploy(
        new Deployment(
            Location.of(folder.resolve("models")),
            Map.of("in", in.toString(), "text", text, "name", "b`", "sum", "0 + 2"),
            false,
            false));

    assertThat(rows("SELECT a, `b```, c FROM quoted")).containsExactly(text + ",<" + text + ">,12");
  }
}
