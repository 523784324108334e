package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.files.options.OptionSyntax;
import io.varve.plan.Plan;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bad rows that are set aside. */
class RejectsTest extends ReadingTest {
  private static final List<String> PAIR = List.of("a", "b");

  @BeforeEach
  void setAside() {
    reject = true;
  }

  @Test
  void eachBadRowKeepsItsCellsAndWhatIsReadable() {
    ignored = Set.of("secret");
    Contents contents =
        read(
            csv("id,secret,n\n7,s,lots\n8,s,2\n,s,3\n9,s,4,\"x\"\"\"\n10\nTotal,,9\n"),
            "id",
            "n INT",
            "absent DATE");
    assertThat(rows(contents)).containsExactly("{8, 2, null}");
    assertThat(String.join("\n", rejected(contents)))
        .isEqualTo(
            """
            {2, n 'lots' is not an INT, {"id":"7","n":"lots"}, 7, null, null}
            {4, the row has no value for the key id, {"id":null,"n":"3"}, null, 3, null}
            {5, the row has more fields than the header's 3, {"id":"9","n":"4","column_4":"x\\""}, 9, 4, null}
            {6, the row has fewer fields than the header's 3, and ends before n, {"id":"10"}, 10, null, null}
            {7, the row looks like a footer, not like data, {"id":"Total","n":"9"}, Total, 9, null}\
            """);
  }

  @Test
  void aCleanFileHasNone() {
    assertThat(read(csv("id\n1\n"), "id").rejected()).isEmpty();
  }

  @Test
  void aKeyIsReadableOnlyAsAWhole() {
    List<Column> wanted = columns("a INT", "b");
    Contents text =
        InputFile.open(Location.of(csv("a,b\nx,1\n")), options(), PAIR, session)
            .read(session, wanted, PAIR);
    List<Column> texts = columns("a", "b");
    Plan plan = Plan.Values.of(texts, List.of(Row.of(texts, "x", "1")));
    assertThat(rejected(text)).singleElement().asString().endsWith("\"1\"}, null, null}");
    assertThat(rejected(Conversion.of(session, plan, wanted, PAIR, options(), "t")))
        .containsExactly("{1, a 'x' is not an INT, {\"a\":\"x\",\"b\":\"1\"}, null, null}");
  }

  @Test
  void whatPutsMoreThanItsRowInDoubtStaysAProblem() {
    assertOneProblem(read(csv("id,d\n1,03/04/2020\n"), "id", "d DATE"), "--date-format");
    assertOneProblem(read(csv("id,,n\n1,x,2\n"), "id"), "without a name");
    assertOneProblem(read(csv("id,n\n1,2\nn,id\n3,4\n"), "id"), "another header");
    assertRefused(csv("id,n\n1,\"2\n"), "never closed");
  }

  @Test
  void aMisshapenRowSettlesNoSpelling() {
    Contents contents = read(csv("id,d\n1,03/04/2020\n2,25/04/2020,x\n"), "id", "d DATE");
    assertOneProblem(contents, "line 2", "--date-format");
  }

  @Test
  void adviceIsSpelledAsTheUserGivesOptions() {
    reject = false;
    syntax = OptionSyntax.SQL;
    assertOneProblem(
        read(csv("id,n\n1,--x\n"), "id", "n INT"),
        "'--x'",
        "the option null_text",
        "type = 'n=STRING'",
        "bad_rows = 'reject'");
  }
}
