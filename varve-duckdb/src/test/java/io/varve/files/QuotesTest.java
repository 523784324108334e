package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.files.options.Quoting;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Quotes, escapes, and separators at the end of a row. */
class QuotesTest extends ReadingTest {
  private List<String> cells(String text) {
    return cleanRows(csv(text), "id", "v");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,v\n1,\"a\n2,b\n3,7\"\n",
        "id,v\r\n1,\"a\r\n\r\n2,\r\n3,7\"\r\n",
        "id\tv\tw\n1\t\"a\tx\n2\tb\tx\n3\tc\t7\"\n",
        "v,id\n\"a,1\nb,2\n7\",3\n"
      })
  void rowsThatStrayQuotesJoinAreRefusedUntilTheQuoteIsGiven(String text) {
    reject = true;
    assertOneProblem(read(csv(text), "id"), "line 2", "whole row", "--quote none");
    quoting = new Quoting(Quoting.NONE, Quoting.NONE, true);
    assertThat(cleanRows(csv(text), "id")).containsExactly("{1}", "{2}", "{3}");
    quoting = new Quoting('"', '"', true);
    assertThat(read(csv(text), "id").problems()).isEmpty();
  }

  @Test
  void realCellsWithLineEndsLoad() {
    assertThat(cells("id,v\n1,\"a\nb, c\nd\"\n2,\"e, f\ng, h\ni, j\"\n"))
        .containsExactly("{1, a\nb, c\nd}", "{2, e, f\ng, h\ni, j}");
  }

  @Test
  void backslashesEscapeWithinQuotesAsSparkWritesThem() {
    String text =
        "id,v\n1,\"12\\\" pipe, bent\"\r\n2, \"a\\\\\" \n3,C:\\new\\\n4,\"x\"\"y\\z\"\n5,\"\"\n\n6,\"a\nb\"";
    assertRefused(csv(text), "line 2", "--escape '\\'");
    quoting = new Quoting('"', '\\', false);
    assertThat(cells(text))
        .containsExactly(
            "{1, 12\" pipe, bent}",
            "{2, a\\}",
            "{3, C:\\new\\}",
            "{4, x\"y\\z}",
            "{5, null}",
            "{6, a\nb}");
    assertRefused(csv("id,v\n1,\"a\\\"\n"), "line 2", "never closed");
    assertRefused(csv("id,v\n1,\"a\"b\n"), "line 2", "after its closing quote");
  }

  @Test
  void backslashesEscapeEverywhereInADumpWithoutQuotes() {
    quoting = new Quoting(Quoting.NONE, '\\', true);
    nullText = "\\N";
    assertThat(cells("id,v\n1,\"a\\,b\\\\n\\tc\\\nd\n2,\\N\n"))
        .containsExactly("{1, \"a,b\\n\tc\nd}", "{2, null}");
  }

  @Test
  void anotherMarkMayQuote() {
    quoting = new Quoting('\'', '\'', true);
    assertThat(cells("'id','v'\n1,'it''s, \"x\"'\n")).containsExactly("{1, it's, \"x\"}");
  }

  @Test
  void anEmptyLastFieldIsPassedOverOnlyIfEveryRowHasIt() {
    assertThat(cells("id,v\n1,a,\nid,v\n2,,\n")).containsExactly("{1, a}", "{2, null}");
    assertOneProblem(read(csv("id,v\n1,a,\n2,b\n"), "id"), "line 2", "more fields");
    assertOneProblem(read(csv("id,v\n1,a\n2,b,\n"), "id"), "line 3", "more fields");
    assertOneProblem(read(csv("id,v\n1,a,\n2,b,c,\n"), "id"), "line 3", "more fields");
  }
}
