package io.varve.files;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Location;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.convert.Converter;
import io.varve.files.convert.TypeSuggestion;
import io.varve.files.listing.FileTimes;
import io.varve.files.listing.FolderColumns;
import io.varve.files.listing.NameTimes;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ListedFile;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import io.varve.files.records.Footers;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.text.NestedJson;
import io.varve.files.workbook.CellFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a cell, a name or an option holds, its reader gives a value or a fault. */
class AnyTextTest {
  private static final int TEXTS = Integer.getInteger("texts", 1_000);
  private static final List<String> PIECES =
      List.of(
          ("0 1 2 9 00 01 12 13 24 31 60 99 000 123 2026 1900 9999 0000 20260131 202601 090000 000000000000 1769850000000 99999999999999999999"
                  + " e E e- E+ 308 - + − . , : ; _ / ( ) ' ’ % %3A %C3 %FF = T t Z UTC am PM h m at st part jan May September mon nan inf true"
                  + " 年 月 日 ٣ １ İ ſ K \u00a0 \ufeff \ud83d \ud83d\ude00 \t \n \\ \" { } [ ] * ? # yyyy MM dd HH .csv 2026-01-31 09:00:00 31.01.2026 +01:00")
              .split(" ", -1));

  private static Stream<String> texts(long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                random
                    .ints(1 + random.nextInt(7), -4, PIECES.size())
                    .mapToObj(i -> i < 0 ? i < -1 ? "1" : " " : PIECES.get(i))
                    .collect(joining()))
        .limit(TEXTS);
  }

  /** Returns how many texts the reader took. */
  private static long taken(long seed, Predicate<String> reader) {
    return texts(seed)
        .filter(
            text -> {
              try {
                return reader.test(text);
              } catch (VarveException e) {
                assertThat(e.kind()).as(text).isIn(DATA, USAGE);
                return false;
              } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + ": '" + text + "'", e);
              }
            })
        .count();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TINYINT",
        "INT",
        "BIGINT",
        "FLOAT",
        "DOUBLE",
        "DECIMAL(18,2)",
        "DECIMAL(38,10)",
        "BOOLEAN",
        "DATE",
        "TIMESTAMP",
        "TIMESTAMP_NTZ"
      })
  void cells(String type) {
    for (Map<String, String> options :
        List.of(
            Map.<String, String>of(),
            Map.of(
                "decimal_separator",
                ",",
                "date_format",
                "d.M.yyyy[ HH:mm]",
                "time_zone",
                "Europe/Oslo"))) {
      Converter converter =
          new Converter(
              new Column("c", Type.parse(type)),
              new GivenOptions(options).reading(Map.of(), Set.of()));
      assertThat(taken(type.hashCode(), text -> !(converter.ofText(text) instanceof Fault)))
          .isStrictlyBetween(0L, (long) TEXTS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"E1", "e5", "-E1", "(E1)", "E1-", "e+1", ".e1", ",E1"})
  void anExponentAloneIsNoNumber(String text) {
    assertThat(new Converter(new Column("c", Type.DOUBLE), ReadOptions.defaults()).ofText(text))
        .isInstanceOf(Fault.class);
    assertThat(TypeSuggestion.of(Stream.of(text), ReadOptions.defaults())).isEmpty();
  }

  @Test
  void typeHints() {
    assertThat(
            taken(
                1, text -> TypeSuggestion.of(Stream.of(text), ReadOptions.defaults()).isPresent()))
        .isPositive();
  }

  @Test
  void footers() {
    assertThat(
            taken(
                2,
                text -> {
                  Footers footers = new Footers(2, true);
                  footers.add(new Line(1, new String[] {"1", text}), false);
                  footers.add(new Line(2, new String[] {text, null}), true);
                  footers.end();
                  return footers.poll().fault() == null && footers.poll().fault() != null;
                }))
        .isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*{d-M-yyyy}*", "{yyyyMMdd}_*", "{epoch}*"})
  void paths(String pattern) {
    GivenOptions options = new GivenOptions(Map.of("time_pattern", pattern));
    assertThat(
            taken(
                3,
                text -> {
                  // No file's name has half a character.
                  ListedFile file =
                      new ListedFile(
                          Location.of(
                              Path.of(
                                  "/in/"
                                      + text.replaceAll("\\P{ASCII}", "x")
                                      + "_1-2-2026.csv".substring(text.length() % 2 * 9))),
                          Location.of(Path.of("/in")));
                  FileTimes times = new FileTimes(options, () -> Stream.of(file));
                  Set<Time> possible = times.possible(file);
                  Optional<Time> time = times.of(file);
                  return FolderColumns.of(file, times, time, key -> false).size() + possible.size()
                          > 0
                      && time.isPresent();
                }))
        .isPositive();
  }

  @Test
  void names() {
    assertThat(taken(4, text -> !NameTimes.in(text).readings().isEmpty())).isPositive();
    assertThat(
            taken(
                5,
                text ->
                    !new HeaderNames(
                            List.of(text, "id"),
                            new GivenOptions(Map.of()).reading(Map.of(text, "x"), Set.of()))
                        .problems("f", List.of("x"))
                        .isEmpty()))
        .isLessThan(TEXTS);
    assertThat(taken(6, text -> CellFormat.of(164, text).kind() != CellFormat.Kind.NUMBER))
        .isPositive();
    assertThat(taken(7, text -> NestedJson.sorted("[" + text + "]").isPresent())).isPositive();
  }

  @Test
  void whatUsersType() {
    assertThat(taken(8, text -> Time.parse(text).toString().length() >= 10)).isPositive();
    assertThat(taken(9, text -> Type.parse("DECIMAL(" + text + ")") instanceof Type.Decimal))
        .isPositive();
    for (String option :
        List.of(
            "time_pattern",
            "date_format",
            "exclude",
            "quote",
            "escape",
            "encoding",
            "time_zone",
            "max_reject_share")) {
      assertThat(
              taken(
                  option.hashCode(),
                  text -> {
                    new GivenOptions(Map.of(option, text)).check();
                    return true;
                  }))
          .as(option)
          .isLessThan(TEXTS);
    }
  }
}
