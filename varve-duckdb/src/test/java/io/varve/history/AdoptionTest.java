package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptionTest extends LakeFixture {
  private static final String ADOPT =
      " KEY (id) AS OF seen ADOPT old (validfrom = f, validto = t, surrogate_key = sk)";

  @BeforeEach
  void createTables() {
    lake.sql(
        """
        CREATE TABLE s (id INT, colour STRING, seen DATE);
        CREATE TABLE old (id INT, colour STRING, touched INT, sk STRING, f DATE, t DATE);
        INSERT INTO old VALUES
          (7, 'red', 1, 'a', DATE '2023-01-01', DATE '2023-02-01'), (7, 'red', 2, 'b', DATE '2023-02-01', DATE '2023-03-01'),
          (7, 'tan', 3, 'c', DATE '2023-05-01', DATE '9999-12-31'), (8, 'ash', 4, 'd', DATE '2023-01-01', NULL)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SNAPSHOTS", "EVENTS"})
  void keepsVersionsGapsAndIdsThroughLaterRunsAndRestatements(String kind) throws IOException {
    lake.sql("CREATE HISTORY h FROM " + kind + " s" + ADOPT + "; DROP TABLE old");
    assertThat(messages).anyMatch(message -> message.contains("left out: touched"));
    lake.sql(
        "INSERT INTO s VALUES (7, 'pink', DATE '2026-01-31'), (8, 'ash', DATE '2026-01-31'); REFRESH HISTORY h");
    String query =
        "SELECT id, colour, validfrom, validto, if(length(sk) = 64, 'new', sk) FROM h %s ORDER BY id, validfrom";
    List<String> expected =
        List.of(
            "7,red,2023-01-01,2023-02-01,a",
            "7,red,2023-02-01,2023-03-01,b",
            "7,tan,2023-05-01,2026-01-31,c",
            "7,pink,2026-01-31,,new",
            "8,ash,2023-01-01,,d");
    assertThat(rows(query.formatted(""))).isEqualTo(expected);
    verifies();

    lake.sql("ALTER HISTORY h SET OPTIONS (delete_markers = true, type = 'id=BIGINT')");
    assertThat(rows(query.formatted("WHERE NOT isdeleted"))).isEqualTo(expected);
    assertThat(rows(query.formatted("WHERE isdeleted")))
        .containsExactly("7,,2023-03-01,2023-05-01,new");
    verifies();

    refused(
        "INSERT INTO s VALUES (7, 'late', DATE '2023-04-01'); REFRESH HISTORY h",
        DATA,
        "2023-05-01",
        "adopted");
    refused("REOPEN HISTORY h FROM '2023-04-01'", USAGE, "adopted");
  }

  @Test
  void filesTakeTheAdoptedTypes() throws IOException {
    csv("2026-01-31.csv", "ID,Colour", "007,tan");
    lake.sql(
        "CREATE HISTORY h FROM SNAPSHOTS FILES '"
            + in
            + "' KEY (id) ADOPT old (validfrom = f, validto = t)");
    assertThat(versions()).contains("7,tan,2023-05-01,", "8,ash,2023-01-01,2026-01-31").hasSize(4);
    verifies();
  }

  @Test
  void overlapsAreRefused() throws IOException {
    refused(
        "INSERT INTO old VALUES (8, 'tan', 5, 'e', DATE '2024-01-01', NULL); CREATE HISTORY h FROM SNAPSHOTS s"
            + ADOPT,
        DATA,
        "id=8",
        "overlaps");
  }
}
