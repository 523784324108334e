package io.varve.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Location;
import io.varve.files.records.Header;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding the table in a text file. */
class TextLayoutTest extends ReadingTest {
  private static final String CLEAN = "id,name\n007,Zoë\n8,NA\n";

  private void assertClean(Path file) {
    assertThat(open(file).headers()).extracting(Header::name).containsOnly("id", "name");
    assertThat(cleanRows(file, "id", "name")).containsExactly("{007, Zoë}", "{8, NA}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "id;name\n007;Zoë\n8;NA",
        "id\tname\r007\tZoë\r8\tNA\r",
        "id|name\r\n007|Zoë\n8|NA\r",
        "NAME,Id\nZoë,007\nNA,8\n",
        "\ufeff\"id\",\"name\"\n\"007\",\"Zoë\"\n\"8\",\"NA\"",
        "sep=;\nid;name\n007;Zoë\n8;NA\n",
        "Loans, \"as of January;;\n\nid;name\n007;Zoë\n8;NA\n",
        "ID;\nid;name\n007;Zoë\n8;NA\n",
        "id;name\n;\n007;Zoë\n\n  \n8;NA\n;;;\n\n",
        ",id,,name,\n,007,,Zoë,\n,8,,NA\n",
        " id , name\n\u00a0007 ,\tZoë\u202f\n \"8\" , \" NA \"\n",
        "id,name\n--,----\n007,Zoë\n8,NA\n",
        "id,name\n007,Zoë\n\ufeffid,name\n8,NA\n",
        "id,name\n007,Zoë\nID,Name\n8,NA\n",
        "\"id\n\",name\n007,Zoë\n8,NA\n"
      })
  void untidinessChangesNothing(String text) {
    assertClean(csv(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void aByteOrderMarkStatesTheEncoding(String charset) {
    encoding = StandardCharsets.ISO_8859_1;
    assertClean(write("in.csv", ("\ufeff" + CLEAN).getBytes(Charset.forName(charset))));
  }

  @Test
  void otherEncodingsAreGivenAndNeverGuessed() {
    Charset windows = Charset.forName("windows-1252");
    Path file = write("in.csv", CLEAN.getBytes(windows));
    assertRefused(file, "line 2", "--encoding");
    assertRefused(
        write("late.csv", ("id\n" + "1\r\n".repeat(300_000) + "é\n").getBytes(windows)),
        "line 300002");
    assertRefused(write("wide.csv", "id\n1\n".getBytes(StandardCharsets.UTF_16LE)), "--encoding");
    encoding = windows;
    assertClean(file);
  }

  @Test
  void gzipIsReadOnlyIfWhole() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(CLEAN.getBytes(UTF_8));
    }
    assertClean(write("in.CSV.GZ", bytes.toByteArray()));
    assertRefused(write("cut.csv.gz", Arrays.copyOf(bytes.toByteArray(), 25)), "gzip");
  }

  @Test
  void anUnknownExtensionIsText() {
    assertClean(write("in.dat", CLEAN.getBytes(UTF_8)));
  }

  @Test
  void oneColumn() {
    assertThat(cleanRows(csv("id\n1\n\na;b\n\"c,d\"\n"), "id"))
        .containsExactly("{1}", "{a;b}", "{c,d}");
    assertThat(cleanRows(csv("sep=;\nid\n1,5\n"), "id")).containsExactly("{1,5}");
  }

  @Test
  void aHeaderAloneIsASnapshotButNothingIsNot() {
    assertThat(cleanRows(csv("id,name"), "id")).isEmpty();
    assertRefused(csv(""), "is empty");
    assertRefused(csv("\r\n \n"), "is empty");
  }

  @Test
  void aMissingKeyIsNamedWithTheColumnsFound() {
    assertRefused(
        csv("Report, monthly\nLoan ID;Name\n1;x\n"),
        "no column id",
        "loan_id, name",
        "--rename loan_id=id");
  }

  @Test
  void namesMustDifferUnlessIgnored() {
    Path file = csv("id,Shoe Size,shoe-size\n1,2,3\n");
    assertRefused(file, "'Shoe Size' and 'shoe-size'", "--ignore 'shoe-size'");
    ignored = Set.of("shoe_size");
    assertThat(open(file).headers()).containsExactly(new Header("id", Optional.empty()));
  }

  @Test
  void renamingComesBeforeTheSearchForTheKey() {
    renames = Map.of("number", "id", "label", "name");
    assertClean(csv(CLEAN.replace("id,name", "Number,Label")));
  }

  @Test
  void aColumnWithDataNeedsAName() {
    Path file = csv(",id\n0,a\n1,b\n");
    assertOneProblem(read(file, "id"), "line 2", "without a name", "--ignore column_1");
    renames = Map.of("column_1", "n");
    assertThat(cleanRows(file, "id", "n")).containsExactly("{a, 0}", "{b, 1}");
    ignored = Set.of("column_1");
    assertThat(cleanRows(file, "id", "n")).containsExactly("{a, null}", "{b, null}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Total,,3.50", ",Grand total:,3", "(2 rows affected)", "Exported on 2026-01-31,,"})
  void aFooterIsNeitherDataNorASeparator(String footer) {
    pad = true;
    Contents contents = read(csv("id,name,n\n1,a,1\n2,b,2\n\n" + footer + "\n"), "id", "name");
    assertThat(rows(contents)).containsExactly("{1, a}", "{2, b}");
    assertOneProblem(contents, "line 5", "footer");
  }

  @Test
  void dataMayResembleAFooterOrAHeader() {
    assertThat(cleanRows(csv("id,name\nid,x\nTotal,1\n3,c\nTOTAL,Total SA\n"), "id")).hasSize(4);
  }

  @Test
  void aSecondHeaderInAnotherOrderIsRefused() {
    assertOneProblem(read(csv("id,name\n1,a\nname,id\nb,2\n"), "id"), "line 3", "another header");
  }

  @Test
  void limitsAreRefusedByName() {
    assertRefused(csv("id" + ",".repeat(5000) + "\n"), "line 1", "4096");
    assertRefused(csv("id\n1" + ",".repeat(5000) + "\n"), "line 2", "4096");
    assertRefused(csv("x".repeat(600_000)), "line 1", "500,000");
    assertRefused(csv("id\n1\n" + "x".repeat(4_000_001)), "line 3", "4,000,000");
  }

  private static final String STATES = "id,doses,rate\nNorth,10,1.5\nNew York,20,2.5\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "* Einige Ämter melden später.,,", "† Provisoire,,", "Quelle: Destatis,,",
            "Les chiffres sont provisoires", "注：速報値,,", "これらの数値は速報値であり後日改定されることがあります,,",
        "(1) Revised,,", "1) Revised,,", ",,\nVorläufige Angaben ungeprüft,,",
            "\n* Some offices, however, report late", "\nStand:,31.01.2026,",
            "¹ Tal\nRevidert,,\n2026"
      })
  void notesInAnyLanguageAreToldByTheirShapeAndPlace(String notes) {
    pad = true;
    Contents contents = read(csv(STATES + notes + "\n"), "id");
    assertThat(rows(contents)).containsExactly("{North}", "{New York}");
    assertOneProblem(contents, "footer");
  }

  @Test
  void aLongRunOfNotesAndALabelAmongNumberedKeysAreFooters() {
    reject = true;
    assertThat(rejected(read(csv(STATES + "\n" + "* A note.,,\n".repeat(30)), "id"))).hasSize(30);
    assertThat(rows(read(csv("id,name,n\n1,a,1\n2,b,2\nTotaal,,3\n"), "id")))
        .containsExactly("{1}", "{2}");
    assertThat(rows(read(csv("id,name,n\n1,a,1\n2,b,2\nVertraulich,,\n"), "id")))
        .containsExactly("{1}", "{2}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "South,,",
        "\nSouth,,",
        "\nNew South Wales,30,1",
        "Isle of Man,,",
        "Bosnia and Herzegovina,,",
        "St. Kitts,,",
        "* East,5,1",
        "#7,,",
        "Note: x,,\nWest,1,1"
      })
  void aThinOrOddLastRowIsStillData(String last) {
    assertThat(cleanRows(csv(STATES + last + "\n"), "id"))
        .hasSize(2 + (int) last.strip().lines().count());
  }

  @Test
  void aRowThatFailsInManyColumnsIsOneProblem() {
    assertOneProblem(
        read(
            csv("id,a,b,c,d,e\nunit,kg,kg,m,m,s\n1,1,1,1,1,1\n"),
            "id",
            "a INT",
            "b INT",
            "c INT",
            "d INT",
            "e INT"),
        "line 2",
        "a 'kg'",
        "4 more columns");
  }

  @Test
  void whatIsNoTextIsNamedAsWhatItIs() {
    assertRefused(write("in.zip", "PK\3\4\24\0".getBytes(UTF_8)), "not a whole zip file");
    assertRefused(csv("{\"id\": 1}"), "is JSON", ".jsonl");
    assertRefused(csv("<!DOCTYPE html>\n<p>id,x"), "HTML");
    assertThat(cleanRows(csv("[id],[name]\n1,a\n"), "id")).containsExactly("{1}");
    for (String url :
        List.of("jdbc:postgresql://host/db?password=secret", "postgres://me:secret@host/db")) {
      assertThatThrownBy(() -> Location.parse(url))
          .hasMessageContaining("URL of a database")
          .hasMessageNotContaining("secret");
    }
  }
}
