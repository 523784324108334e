package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.varve.Column;
import io.varve.Row;
import io.varve.Settings;
import io.varve.duckdb.DuckDbProvider;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Random tables, written in random dialects, read back equal. */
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

    Path file = Files.createTempFile("dialect", ".csv");
    try (Session session = engine.open()) {
      String text = new Dialect(random).write(table);
      String charset = pick(random, "UTF-8", "UTF-16LE", "UTF-16BE");
      boolean marked = !charset.equals("UTF-8") || random.nextBoolean();
      Files.writeString(file, (marked ? "\ufeff" : "") + text, Charset.forName(charset));

      List<String> key = List.of("loan_id");
      Contents contents =
          InputFile.open(file, ReadOptions.defaults(), key, session).read(session, COLUMNS, key);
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

    String write(List<Row> table) throws IOException {
      List<Integer> order = new ArrayList<>(IntStream.range(0, COLUMNS.size()).boxed().toList());
      if (random.nextBoolean()) {
        order.add(-1);
      }
      Collections.shuffle(order, random);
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
