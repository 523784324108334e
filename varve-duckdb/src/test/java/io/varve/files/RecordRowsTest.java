package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.Type;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rows and cells of a text file. */
class RecordRowsTest extends ReadingTest {
  @Test
  void rowsHaveTheWantedColumnsAndTheirFirstLine() {
    Contents contents =
        read(
            csv("Title\r\nid,n,unwanted\r\n1,5,\"two\r\nlines\"\r\n\r\n2,,x\r\n"),
            "n INT",
            "absent DATE",
            "id");
    assertThat(contents.rows().columns())
        .isEqualTo(columns("n INT", "absent DATE", "id", "_line BIGINT"));
    assertThat(rows(contents)).containsExactly("{5, null, 1}", "{null, null, 2}");
    assertThat(lines(contents)).containsExactly(3L, 6L);
  }

  @Test
  void noRowVanishes() {
    Path file =
        csv("id,note\n#1,5\" pipe\n2,\"a\r\nb, \"\"c\"\"\"\n3,'); DROP TABLE h; --\n4,\"\"\n");
    assertThat(cleanRows(file, "id", "note"))
        .containsExactly(
            "{#1, 5\" pipe}", "{2, a\nb, \"c\"}", "{3, '); DROP TABLE h; --}", "{4, null}");
  }

  @Test
  void anExtraFieldInTheLastRowCostsOnlyThatRow() {
    Contents contents = read(csv("id,note\n1,a\n2,b\n3,one,\n"), "id");
    assertThat(rows(contents)).containsExactly("{1}", "{2}");
    assertOneProblem(contents, "in.csv line 4", "more fields");
  }

  @Test
  void shortRowsAreBadUnlessPadded() {
    Path file = csv("id,a,Remark\n1,x\n");
    assertOneProblem(read(file, "id"), "line 2", "remark", "--short-rows pad");
    pad = true;
    assertThat(cleanRows(file, "id", "a", "remark")).containsExactly("{1, x, null}");
  }

  @Test
  void anUnclosedQuoteSwallowsNothing() {
    assertRefused(csv("id,note\n1,a\n2,\"b\n3,c\n"), "line 3", "never closed");
    assertRefused(csv("id,note\n1,\"cut"), "line 2", "never closed");
    assertRefused(csv("id,note\n1,\"a\n2,\"b\"\n"), "line 2", "quote");
  }

  @Test
  void aKeyMayBePartlyNull() {
    List<String> key = List.of("a", "b");
    Contents contents =
        InputFile.open(Location.of(csv("a,b,v\n1,,x\n,\"\",y\n")), options(), key, session)
            .read(session, columns("a", "b"), key);
    assertThat(rows(contents)).containsExactly("{1, null}");
    assertOneProblem(contents, "line 3", "key a, b");
  }

  @Test
  void spacesAndNullTextAreOptions() {
    trim = false;
    nullText = "N/A";
    assertThat(cleanRows(csv("id,s,n\n1, a , 5 \n2,N/A, N/A\n"), "id", "s", "n INT"))
        .containsExactly("{1,  a , 5}", "{2, null, null}");
  }

  @Test
  void everyFaultIsReportedOnceHoweverManyRowsHaveIt() {
    Path file = csv("id,opened,balance\n" + "7,03/04/2020,\"1,234\"\n".repeat(5000));
    Contents contents = read(file, "id", "opened DATE", "balance DECIMAL(18,3)");
    assertThat(contents.count()).isZero();
    assertThat(contents.problems())
        .satisfiesExactly(
            first ->
                assertThat(first.toString())
                    .contains("line 2: opened '03/04/2020'", "5,000 rows", "--date-format"),
            second ->
                assertThat(second.toString())
                    .contains("'1,234'", "--decimal-separator")
                    .hasSizeLessThan(500));
  }

  @Test
  void theLastRowCanSettleTheFirst() {
    Path file = csv("id;d;n\n1;03/04/2020;2.505\n" + "2;;\n".repeat(3000) + "3;25/04/2020;0,5\n");
    assertThat(cleanRows(file, "id", "d DATE", "n DECIMAL(9,3)"))
        .hasSize(3002)
        .startsWith("{1, 2020-04-03, 2505.000}");
  }

  @Test
  void castsAreNotTheEngines() {
    Path file = csv("id,n,d,t\n1,1.6,,\n2,,01/02/26,\n3,,,2026-01-31T09:00:00+02:00\n");
    Contents contents = read(file, "id", "n INT", "d DATE", "t TIMESTAMP");
    assertThat(rows(contents)).containsExactly("{3, null, null, 2026-01-31 07:00:00}");
    assertThat(contents.problems()).hasSize(2);
  }

  @Test
  void timesAreDatesUnlessOneHasATimeOfDay() {
    InputFile file = open(csv("id,d,t\n1,03/04/2026,2026-01-31\n2,2026-01-31,03/04/2026 09:00\n"));
    assertThat(file.timeType("d")).isEqualTo(Type.DATE);
    assertThat(file.timeType("t")).isEqualTo(Type.TIMESTAMP);
  }

  @Test
  void suggestsTypesButNotForCodes() {
    InputFile file =
        open(
            csv(
                """
                id;n;big;amount;day;at;flag;sex;phone;unsure;empty
                007;1;12345678901;1.234;03.04.2020;2026-01-31 09:00:00;yes;F;+4930123;03/04/2020;
                8;-20;5;0,25;25.04.2020;2026-01-31;No;F;+4930124;;
                """));
    assertThat(file.suggestTypes())
        .hasToString(
            "{n=INT, big=BIGINT, amount=DECIMAL(18,2), day=DATE, at=TIMESTAMP, flag=BOOLEAN}");
  }
}
