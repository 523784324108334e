package io.varve.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.Type;
import io.varve.files.listing.FileListing;
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks are spelled out as XML, since a library would write only its own ways. */
class WorkbookTest extends ReadingTest {
  /** The number format of each style. */
  private static final List<Integer> STYLES = List.of(0, 14, 22, 21, 164, 165, 10, 31, 46, 166);

  private static final String FORMATS =
      "<numFmt numFmtId='164' formatCode='00000'/>"
          + "<numFmt numFmtId='165' formatCode='[Red]#,##0.00 &quot;days&quot;'/>"
          + "<numFmt numFmtId='166' formatCode='[$-407]d\\. mmmm yyyy;@'/>";

  private String settings = "";
  private boolean styled = true;

  /** Sheets of rows. One that starts with "hidden" is. */
  private Path workbook(String... sheets) throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    StringBuilder listed = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 0; i < sheets.length; i++) {
      String state = sheets[i].startsWith("hidden") ? "hidden" : "visible";
      listed.append("<sheet name='S%1$d' r:id='r%1$d' state='%2$s'/>".formatted(i, state));
      links.append("<Relationship Id='r%1$d' Target='s%1$d.xml'/>".formatted(i));
      parts.put(
          "xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>");
    }
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>"
            + (settings + "<sheets>" + listed + "</sheets></workbook>"));
    String types = "";
    if (styled) {
      types =
          "<Override PartName='/xl/styles.xml' ContentType="
              + "'application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/>";
      String styles =
          String.join("", STYLES.stream().map("<xf numFmtId='%d'/>"::formatted).toList());
      parts.put("xl/styles.xml", "<s>" + FORMATS + "<cellXfs>" + styles + "</cellXfs></s>");
    }
    parts.put("[Content_Types].xml", "<Types>" + types + "</Types>");
    Path file = folder.resolve("in.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.setLevel(0);
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().replace('\'', '"').getBytes(UTF_8));
      }
    }
    return file;
  }

  /** Of cells that are text, unless they are XML. */
  private static String row(String... cells) {
    StringBuilder row = new StringBuilder("<row>");
    for (String cell : cells) {
      row.append(cell.startsWith("<") ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>");
    }
    return row + "</row>";
  }

  private Path oneCell(String cell) throws IOException {
    return workbook(row("id", "v") + row("1", cell));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <c><v>7.0</v></c>                                | STRING        | 7
          <c><v>1.1000000000000001</v></c>                 | STRING        | 1.1
          <c><v>1.1000000000000001</v></c>                 | DECIMAL(9,2)  | 1.10
          <c><v>1.234</v></c>                              | DECIMAL(9,3)  | 1.234
          <c><v>1E-7</v></c>                               | STRING        | 0.0000001
          <c><v>0.30000000000000004</v></c>                | DOUBLE        | 0.30000000000000004
          <c><f>0.1+0.2</f><v>0.30000000000000004</v></c>  | DECIMAL(9,2)  | 0.30
          <c><v>1234567890123456.78</v></c>                | STRING        | 1234567890123456.78
          <c><v>9007199254740993</v></c>                   | BIGINT        | 9007199254740993
          <c><v>1.23456789012345E+30</v></c>               | DOUBLE        | 1.23456789012345E30
          <c s='4'><v>501</v></c>                          | STRING        | 00501
          <c s='5'><v>3.5</v></c>                          | STRING        | 3.5
          <c s='6'><v>0.05</v></c>                         | STRING        | 0.05
          <c t='b'><v>1</v></c>                            | STRING        | true
          <c s='1'><v>43924</v></c>                        | DATE          | 2020-04-03
          <c s='7'><v>43924</v></c>                        | STRING        | 2020-04-03
          <c s='9'><f>A1</f><v>43924</v></c>               | STRING        | 2020-04-03
          <c s='1'><v>59</v></c>                           | DATE          | 1900-02-28
          <c s='1'><v>61</v></c>                           | DATE          | 1900-03-01
          <c s='2'><v>43924.041666666664</v></c>           | TIMESTAMP     | 2020-04-03 01:00:00
          <c s='1'><v>43924.5</v></c>                      | STRING        | 2020-04-03 12:00:00
          <c s='3'><v>0.375</v></c>                        | STRING        | 09:00:00
          <c s='8'><v>1.5</v></c>                          | STRING        | 36:00:00
          <c t='str'><f>A1</f><v>x</v></c>                 | STRING        | x
          <c t='str'><f>A1</f><v></v></c>                  | INT           | null
          a_x0041__x005F_x0041_                            | STRING        | aA_x0041_
          1234,5                                           | DECIMAL(9,2)  | 1234.50
          """)
  void aCellIsWhatItStores(String cell, String type, String value) throws IOException {
    assertThat(cleanRows(oneCell(cell), "v " + type)).containsExactly("{" + value + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <c t='e'><v>#N/A</v></c>                | STRING | is an error
          <c t='e'><f>1/0</f><v>#DIV/0!</v></c>   | STRING | is an error
          <c><v>abc</v></c>                       | STRING | is an error
          <c><f>A1</f></c>                        | STRING | has not been calculated
          <c><f>A1</f><v/></c>                    | INT    | has not been calculated
          <c><v>1.23456789012345E+18</v></c>      | STRING | more digits than the 15
          <c><v>4111111111111110</v></c>          | BIGINT | more digits than the 15
          <c><v>1.6</v></c>                       | INT    | does not fit
          <c><v>43924</v></c>                     | DATE   | is not a DATE
          <c s='1'><v>43924</v></c>               | INT    | is not an INT
          <c s='1'><v>43924.5</v></c>             | DATE   | has a time of day
          <c s='1'><v>60</v></c>                  | STRING | but is none
          <c s='1'><v>0</v></c>                   | DATE   | but is none
          03/04/2020                              | DATE   | --date-format
          """)
  void aDoubtfulCellIsNotRead(String cell, String type, String fact) throws IOException {
    assertOneProblem(read(oneCell(cell), "v " + type), "in.xlsx sheet 'S0' row 2: v", fact);
  }

  @Test
  void theWorkbookSaysWhenItsDaysStart() throws IOException {
    settings = "<workbookPr date1904='1'/>";
    Path file = oneCell("<c s='1'><v>42462</v></c>");
    assertThat(cleanRows(file, "v DATE")).containsExactly("{2020-04-03}");
    assertThat(open(file).timeType("v")).isEqualTo(Type.DATE);
  }

  @Test
  void theZeroThatALibraryStoresForAFormulaIsNoResult() throws IOException {
    String cell = "<c><f>A1</f><v>0</v></c>";
    assertThat(cleanRows(oneCell(cell), "v")).containsExactly("{0}");
    settings = "<calcPr fullCalcOnLoad='1'/>";
    assertOneProblem(read(oneCell(cell), "v"), "'=A1'", "not been calculated");
  }

  @Test
  void anErrorMayMeanNull() throws IOException {
    nullText = "#N/A";
    assertThat(cleanRows(oneCell("<c t='e'><v>#N/A</v></c>"), "v")).containsExactly("{null}");
  }

  @Test
  void titlesGapsAndShortRowsChangeNothing() throws IOException {
    styled = false;
    Path file =
        workbook(
            row("Loans")
                + row()
                + row("", " ID ", "", "Name")
                + row("", "007", "", " Zoë\u00a0", "<c r='XFD4'/>")
                + "<row r='9' hidden='1'><c r='B9'><v>8</v></c></row>");
    assertThat(cleanRows(file, "id", "name")).containsExactly("{007, Zoë}", "{8, null}");
    assertThat(lines(read(file, "id"))).containsExactly(4L, 9L);
  }

  @Test
  void aNoteBesideTheTableOrATotalBelowIsNotData() throws IOException {
    Path file = workbook(row("id", "n") + row("1", "2", "", "check") + row("Total", "2"));
    assertThat(read(file, "id").problems())
        .satisfiesExactly(
            note -> assertThat(note.toString()).contains("row 2", "--ignore column_4"),
            total -> assertThat(total.toString()).contains("row 3", "footer"));
    ignored = Set.of("column_4");
    assertThat(rows(read(file, "id"))).containsExactly("{1}");
  }

  @Test
  void theSheetIsTheGivenOneOrTheFirstVisibleWithTheKey() throws IOException {
    String header = row("id", "v");
    Path file =
        workbook(
            row("About", "this"),
            "hidden" + header + row("old"),
            header + row("first"),
            header + row("second"));
    assertThat(cleanRows(file, "id")).containsExactly("{first}");
    sheet = "s3";
    assertThat(cleanRows(file, "id")).containsExactly("{second}");
    sheet = "S0";
    assertRefused(file, "sheet 'S0' has no column id");
    sheet = "Loans";
    assertRefused(file, "no sheet 'Loans'", "S0, S1, S2, S3", "--sheet");
  }

  @Test
  void aDamagedWorkbookIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(oneCell("QQQ"));
    assertRefused(write("cut.xlsx", Arrays.copyOf(whole, whole.length / 2)), "as a workbook");
    for (int i = 0; i < whole.length - 2; i++) {
      whole[i] =
          whole[i] == 'Q' && whole[i + 1] == 'Q' && whole[i + 2] == 'Q' ? (byte) 'R' : whole[i];
    }
    assertRefused(write("flipped.xlsx", whole), "is damaged");
    assertRefused(oneCell("<c><v>1</c>"), "as a workbook");
    assertRefused(write("text.xlsx", "id\n1\n".getBytes(UTF_8)), "as a workbook");
    assertRefused(workbook(""), "is empty");
  }

  @Test
  void theLockOfAnOpenWorkbookIsPassedOver() {
    assertThat(
            FileListing.under(Location.of(write("~$in.xlsx", new byte[165])), Exclusions.NONE)
                .files()
                .stream()
                .map(ListedFile::path))
        .isEmpty();
    assertThat(
            FileListing.under(Location.of(folder), Exclusions.NONE).files().stream()
                .map(ListedFile::path))
        .isEmpty();
  }
}
