package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.varve.Column;
import io.varve.Export;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.duckdb.DuckDbProvider;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.files.options.ReadOptions;
import io.varve.plan.Plan;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Random tables, written in random formats and dialects, read back equal. */
class DialectPropertyTest {
  private static final List<Column> COLUMNS =
      ReadingTest.columns(
          "loan_id",
          "note",
          "n BIGINT",
          "amount DECIMAL(18,3)",
          "day DATE",
          "at TIMESTAMP",
          "flag BOOLEAN");
  private static final List<String> PIECES =
      List.of("a", "é", "名", "😀", ",", ";", "|", "\t", "\"", "'", "\n", " ", "#", "\\", "007");

  private static Engine engine;

  @BeforeContainer
  static void start() {
    engine = new DuckDbProvider().start(Settings.defaults());
  }

  @AfterContainer
  static void stop() {
    engine.close();
  }

  @Property(tries = 150, seed = "20260131")
  void aTableSurvivesAnyDialect(@ForAll Random random) throws IOException {
    List<Row> table = new ArrayList<>();
    for (int i = random.nextInt(12); i > 0; i--) {
      table.add(row(random, "00" + i));
    }
    // This row settles each column's way of writing, wherever it lands.
    table.add(
        random.nextInt(table.size() + 1),
        Row.of(
            COLUMNS,
            "#0",
            null,
            1_000_000L,
            new BigDecimal("0.500"),
            LocalDate.of(2020, 3, 25),
            Instant.parse("2020-03-25T09:00:00Z"),
            true));

    String ending =
        pick(
            random,
            ".csv",
            ".csv",
            ".tsv.gz",
            ".jsonl",
            ".ndjson.gz",
            ".xlsx",
            ".xlsx",
            ".parquet");
    Path file = Files.createTempFile("dialect ", ending);
    try (Session session = engine.open()) {
      String text = new Dialect(random).save(table, file, ending);
      List<String> key = List.of("loan_id");
      Contents contents =
          InputFile.open(Location.of(file), ReadOptions.defaults(), key, session)
              .read(session, COLUMNS, key);
      assertThat(contents.problems()).as(text).isEmpty();
      Plan rows = contents.rows().sortBy(List.of(InputFile.LINE)).conformTo(COLUMNS);
      assertThat(session.query(rows).toList()).as(text).isEqualTo(table);
    } finally {
      Files.delete(file);
    }
  }

  private static Row row(Random random, String id) {
    StringBuilder note = new StringBuilder();
    random.ints(random.nextInt(6), 0, PIECES.size()).forEach(i -> note.append(PIECES.get(i)));
    Object[] values = {
      id,
      note.toString().isBlank() ? null : note.toString().strip(),
      random.nextLong() >> random.nextInt(64),
      BigDecimal.valueOf(random.nextLong() >> (8 + random.nextInt(56)), 3),
      LocalDate.ofEpochDay(random.nextInt(60_000) - 20_000),
      Instant.ofEpochSecond(random.nextInt()),
      random.nextBoolean()
    };
    values[1 + random.nextInt(values.length - 1)] = null;
    return Row.of(COLUMNS, values);
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static final class Dialect {
    private final Random random;
    private final DecimalFormat numbers;
    private final DateTimeFormatter dates;
    private final DateTimeFormatter times;

    Dialect(Random random) {
      this.random = random;
      Locale locale =
          pick(random, Locale.US, Locale.GERMANY, Locale.FRANCE, Locale.forLanguageTag("de-CH"));
      numbers =
          new DecimalFormat(
              pick(random, "0.###", "#,##0.###", "#,##0.0##;(#)"),
              new DecimalFormatSymbols(locale));
      String date =
          pick(
              random,
              "yyyy-MM-dd",
              "yyyyMMdd",
              "d.M.yyyy",
              "MM/dd/yyyy",
              "dd/MM/yyyy",
              "d-MMM-yyyy",
              "MMMM d, yyyy");
      dates = DateTimeFormatter.ofPattern(date, Locale.US);
      String time = pick(random, " HH:mm:ss", " h:mm:ss a", "'T'HH:mm:ss.SSSXXX");
      times =
          DateTimeFormatter.ofPattern(date + time, Locale.US)
              .withZone(ZoneOffset.ofHours(time.endsWith("X") ? random.nextInt(19) - 9 : 0));
    }

    /** Returns the file's text, or else its kind. */
    String save(List<Row> table, Path file, String ending) throws IOException {
      if (ending.equals(".parquet")) {
        Export.to(file).write(COLUMNS, table);
        return ending;
      }
      try (OutputStream bytes = Files.newOutputStream(file);
          OutputStream out = ending.endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes) {
        if (ending.equals(".xlsx")) {
          workbook(table, out);
          return ending;
        }
        String text = ending.contains("json") ? json(table) : separated(table);
        String charset = pick(random, "UTF-8", "UTF-16LE", "UTF-16BE");
        boolean marked = !charset.equals("UTF-8") || random.nextBoolean();
        out.write(((marked ? "\ufeff" : "") + text).getBytes(Charset.forName(charset)));
        return text;
      }
    }

    /** The columns in some order, perhaps with -1 for an empty one. */
    private List<Integer> order() {
      List<Integer> order = new ArrayList<>(IntStream.range(0, COLUMNS.size()).boxed().toList());
      if (random.nextBoolean()) {
        order.add(-1);
      }
      Collections.shuffle(order, random);
      return order;
    }

    /** Whether a cell has its format's own type. The row that settles spellings never does. */
    private boolean typed(Row row) {
      return !row.get(0).equals("#0") && random.nextBoolean();
    }

    private String json(List<Row> table) {
      StringBuilder text = new StringBuilder();
      for (Row row : table) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int i : order()) {
          Object value = i < 0 ? null : row.get(i);
          if (i < 0 || (value == null && random.nextBoolean())) {
            continue;
          }
          boolean own = value == null || value instanceof Number || value instanceof Boolean;
          object.putPOJO(header(COLUMNS.get(i)), own && typed(row) ? value : padded(cell(value)));
        }
        text.append(object).append(pick(random, "\n", "\r\n", "\n\n"));
      }
      return text.toString();
    }

    private void workbook(List<Row> table, OutputStream out) throws IOException {
      try (Workbook book = new Workbook(out, "test", null)) {
        if (random.nextBoolean()) {
          book.newWorksheet("About").value(0, 0, "Loans");
        }
        Worksheet sheet = book.newWorksheet("Loans");
        sheet.value(0, 0, "Loans, all of them");
        List<Integer> order = order();
        int at = 1 + random.nextInt(3);
        for (int c = 0; c < order.size(); c++) {
          sheet.value(at, c, order.get(c) < 0 ? "" : header(COLUMNS.get(order.get(c))));
        }
        for (Row row : table) {
          at += 1 + random.nextInt(2);
          for (int c = 0; c < order.size(); c++) {
            Object value = order.get(c) < 0 ? null : row.get(order.get(c));
            if (!typed(row) || !putTyped(sheet, at, c, value)) {
              sheet.value(at, c, padded(cell(value)));
            }
          }
        }
      }
    }

    private boolean putTyped(Worksheet sheet, int row, int column, Object value) {
      if (value instanceof Number number && Math.abs(number.doubleValue()) < 1e12) {
        sheet.value(row, column, number.doubleValue());
      } else if (value instanceof Boolean flag) {
        sheet.value(row, column, flag);
      } else if (value instanceof LocalDate date) {
        sheet.value(row, column, date);
        sheet.style(row, column).format(pick(random, "dd/mm/yy", "mmm d, yyyy")).set();
      } else if (value instanceof Instant time) {
        sheet.value(row, column, LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        sheet.style(row, column).format(pick(random, "m/d/yy h:mm AM/PM", "yyyy-mm-dd")).set();
      } else {
        return value == null;
      }
      return true;
    }

    private String separated(List<Row> table) throws IOException {
      List<Integer> order = order();
      StringWriter text = new StringWriter();
      try (CsvWriter csv =
          CsvWriter.builder()
              .fieldSeparator(pick(random, ',', ';', '\t', '|'))
              .lineDelimiter(pick(random, LineDelimiter.LF, LineDelimiter.CRLF, LineDelimiter.CR))
              .quoteStrategy(pick(random, QuoteStrategies.REQUIRED, QuoteStrategies.ALWAYS))
              .build(text)) {
        if (random.nextBoolean()) {
          csv.writeRecord("Loans; all, of | them", "");
        }
        csv.writeRecord(order.stream().map(i -> i < 0 ? "" : header(COLUMNS.get(i))).toList());
        for (Row row : table) {
          if (random.nextInt(5) == 0) {
            csv.writeRecord(Collections.nCopies(1 + random.nextInt(order.size()), ""));
          }
          csv.writeRecord(order.stream().map(i -> padded(i < 0 ? "" : cell(row.get(i)))).toList());
        }
      }
      return text.toString();
    }

    private String header(Column column) {
      return padded(
          pick(random, column.name(), column.name().toUpperCase(Locale.ROOT).replace('_', ' ')));
    }

    private String padded(String cell) {
      return pick(random, "", "", " ", "\u00a0") + cell + pick(random, "", "", " ");
    }

    private String cell(Object value) {
      if (value instanceof Number number) {
        return numbers.format(number);
      } else if (value instanceof LocalDate date) {
        return dates.format(date);
      } else if (value instanceof Instant time) {
        return times.format(time);
      } else if (value instanceof Boolean flag) {
        return flag ? pick(random, "TRUE", "yes", "1") : pick(random, "false", "N", "0");
      }
      return value == null ? "" : (String) value;
    }
  }
}
