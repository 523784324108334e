package io.varve.sql.lex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class LexerTest {
  private static List<String> values(String sql) {
    return Lexer.tokens(sql).stream().map(Token::value).toList();
  }

  @Test
  void stringsMeanWhatTheyDoInSpark() {
    assertThat(values("'a\\'b' \"c\\n\" 'it''s' '\"\"' r'\\d' '\\d\\%\\u00e9\\101' `a``b` x'0A'"))
        .containsExactly("a'b", "c\n", "it's", "\"\"", "\\d", "d\\%éA", "a`b", "0A");
  }

  @Test
  void numbersNamesAndSymbols() {
    assertThat(values("1.5e3 10L .5BD 2col t.c a<=>b /* x /* y */ ; */ -- ;\n湖"))
        .containsExactly("1.5e3", "10L", ".5BD", "2col", "t", ".", "c", "a", "<=>", "b", "湖");
  }

  @Test
  void anOpenQuoteIsNamedWithItsPlace() {
    assertThatThrownBy(() -> Lexer.tokens("SELECT\n  'a"))
        .hasMessageStartingWith("line 2, column 3: this quote");
  }
}
