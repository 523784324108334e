package io.varve.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.files.records.Header;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest extends ReadingTest {
  /** Single quotes stand for double ones. */
  private Path json(String text) {
    return write("in.jsonl", text.replace('\'', '"').getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':'007','name':'Zoë'}\n{'id':8,'name':null}\n",
        "\ufeff{'id':'007','name':'Zo\\u00eb'}\r\n\r\n{}\r\n{'id':'8'}",
        "{'Name':' Zoë ','ID':'007'}\n{'id':8,'name':''}\n",
        "{\n  'id': '007',\n  'name': 'Zoë'\n}\n{'id': 8}\n"
      })
  void untidinessChangesNothing(String text) {
    assertThat(cleanRows(json(text), "id", "name")).containsExactly("{007, Zoë}", "{8, null}");
  }

  @Test
  void aKeyMayFirstAppearLate() {
    Path file = json("{'id':1}\n".repeat(20_000) + "{'id':2,'Late Key':true}\n");
    assertThat(open(file).headers()).extracting(Header::name).containsExactly("id", "late_key");
    assertThat(cleanRows(file, "id", "late_key")).startsWith("{1, null}").endsWith("{2, true}");
  }

  @Test
  void numbersKeepTheirDigitsWhateverTheDecimalSeparator() {
    decimalSeparator = ',';
    Path file =
        json(
            """
            {'id':12345678901234567890123,'text':1.50,'n':1.500,'x':-0.0}
            {'id':2,'text':1e3,'n':'1,5','x':NaN}
            {'id':3,'n':12345678901234567890.12}
            """);
    assertThat(cleanRows(file, "id", "text", "n DECIMAL(38,2)", "x DOUBLE"))
        .containsExactly(
            "{12345678901234567890123, 1.50, 1.50, -0.0}",
            "{2, 1e3, 1.50, NaN}",
            "{3, null, 12345678901234567890.12, null}");
    assertOneProblem(read(json("{'id':1.5}"), "id INT"), "line 1", "does not fit");
    assertOneProblem(read(json("{'id':1e999999999}"), "id INT"), "is not an INT");
    assertOneProblem(read(json("{'id':1585094400}"), "id DATE"), "is not a DATE");
  }

  @Test
  void nestedValuesAreTheirJson() {
    assertThat(cleanRows(json("{'id':1,'v':{ 'a': [1.50, null, 'é'], 'b': {} }}"), "id", "v"))
        .containsExactly("{1, {\"a\":[1.50,null,\"é\"],\"b\":{}}}");
  }

  @Test
  void optionsApplyAsToText() {
    renames = Map.of("loan", "id");
    ignored = Set.of("noise");
    nullText = "N/A";
    trim = false;
    Path file = json("{'Loan':1,'noise':2,'a':'N/A','b':' x '}");
    assertThat(open(file).headers()).extracting(Header::name).containsExactly("id", "a", "b");
    assertThat(cleanRows(file, "id", "a", "b")).containsExactly("{1, null,  x }");
  }

  @Test
  void badRowsHaveTheirLine() {
    reject = true;
    Path file = json("{'id':1,'n':1,'N':2}\n\n{'n':3}\n{'id':4,'n':'\\ud800'}\n{'id':5}\n");
    assertThat(rejected(read(file, "id", "n")))
        .satisfiesExactly(
            twice ->
                assertThat(twice).startsWith("{1, n '2' is the second value").endsWith("1, null}"),
            keyless -> assertThat(keyless).startsWith("{3, the row has no value for the key"),
            half -> assertThat(half).startsWith("{4, ").contains("surrogate"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'id':2,'n':'cut|line 2: the row is not JSON",
        "{'id':2,}|line 2: the row is not JSON",
        "{'id':007}|line 2: the row is not JSON",
        "(2 rows)|line 2: the row is not JSON",
        "[{'id':2}]|line 2: the row is not a JSON object"
      })
  void whatIsNotJsonRefusesTheFile(String second, String fact) {
    reject = true;
    assertRefused(json("{'id':1}\n" + second), fact);
  }

  @Test
  void aFileNeedsTheKeyAndAnEncoding() {
    assertRefused(json("\n"), "is empty");
    assertRefused(json("{'loan_id':1}"), "no column id", "did you mean loan_id");
    assertRefused(write("in.jsonl", new byte[] {'{', '"', (byte) 0xe9, '"'}), "--encoding");
  }
}
