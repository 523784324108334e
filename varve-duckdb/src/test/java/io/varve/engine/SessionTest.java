package io.varve.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.parquet.ColumnRange;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.engine.run.LazyEngine;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Operator;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.SortKey;
import io.varve.plan.VolatileFunction;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** What every engine must do. The system property {@code varve.engine} says which one is tested. */
class SessionTest {
  private static final List<Column> EVERY_TYPE =
      Stream.of(
              "BOOLEAN",
              "TINYINT",
              "SMALLINT",
              "INT",
              "BIGINT",
              "FLOAT",
              "DOUBLE",
              "DECIMAL(38,2)",
              "STRING",
              "BINARY",
              "DATE",
              "TIMESTAMP",
              "TIMESTAMP_NTZ",
              "ARRAY<DATE>",
              "MAP<STRING, INT>",
              "STRUCT<`a b`: DOUBLE>")
          .map(type -> new Column("it's \"" + type, Type.parse(type)))
          .toList();
  private static final Row VALUES =
      Row.of(
          EVERY_TYPE,
          true,
          (byte) -1,
          (short) 2,
          3,
          Long.MIN_VALUE,
          0.1f,
          -0.0,
          new BigDecimal("12.50"),
          "'; é\0",
          Bytes.of(new byte[] {0, -1}),
          LocalDate.of(1500, 2, 3),
          Instant.parse("1969-12-31T23:59:59.999999Z"),
          LocalDateTime.of(2026, 3, 29, 2, 30),
          Arrays.asList(LocalDate.of(2026, 1, 31), null),
          Map.of("k", 1),
          Row.of(List.of(new Column("a b", Type.DOUBLE)), 1.5));
  private static final List<Column> NUMBER = List.of(new Column("n", Type.BIGINT));

  private final LazyEngine engine = new LazyEngine(Settings.defaults());
  private final Session session = engine.start().session();
  @TempDir Path folder;

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  private static Plan values(Row... rows) {
    List<Column> columns = rows[0].columns();
    return new Plan.Values(
        columns,
        Stream.of(rows)
            .map(
                row ->
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> new Expr.Literal(row.get(i), columns.get(i).type()))
                        .toList())
            .toList());
  }

  private Plan numbers(long count) {
    return session.load(
        NUMBER, sink -> LongStream.range(0, count).forEach(n -> sink.add(new Object[] {n})));
  }

  @Test
  void everyTypeSurvivesAFileWithAnAwkwardPath() {
    Row nulls = Row.of(EVERY_TYPE, new Object[EVERY_TYPE.size()]);
    WrittenFile file =
        session.write(values(VALUES, nulls), Location.of(folder.resolve("a=b [1] it's *"))).get(0);

    assertThat(session.describe(file.path()))
        .isEqualTo(
            new ParquetFooter(
                2, EVERY_TYPE.stream().map(Column::name).toList(), EVERY_TYPE, Map.of()));
    assertThat(session.query(Plan.Scan.of(List.of(file.path()), EVERY_TYPE)).toList())
        .containsExactlyInAnyOrder(VALUES, nulls);
    for (int i : new int[] {0, 1, 2, 3, 4, 5, 7, 8, 10, 11, 12}) {
      assertThat(file.statistics().get(EVERY_TYPE.get(i).name()))
          .isEqualTo(new ColumnRange(VALUES.get(i), VALUES.get(i), 1));
    }
  }

  @Test
  void loadsJavaValues() {
    List<Column> flat = EVERY_TYPE.subList(0, 13);
    Object[] row = VALUES.values().subList(0, 13).toArray();
    assertThat(session.query(session.load(flat, sink -> sink.add(row))).toList())
        .containsExactly(Row.of(flat, row));
  }

  /** A target with a folder of its own for each of the groups 3, 7, 11 and so on. */
  private FileTarget target(int groups) {
    FileTarget plain = FileTarget.in(Location.of(folder), 1);
    Map<Long, Location> folders = new HashMap<>();
    for (long group = 3; folders.size() < groups; group += 4) {
      folders.put(group, Location.of(folder.resolve("k=%3A " + group)));
    }
    return new FileTarget(plain.storage(), folders, plain.names(), plain.staging(), file -> {});
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 100})
  void eachGroupHasFilesOfItsOwn(int most) {
    Plan numbers = numbers(4);
    Expr n = numbers.ref("n");
    Expr group = new Expr.If(n.equalTo(Expr.of(1)), Expr.of(7), Expr.of(3));
    Plan grouped = numbers.sortBy(List.of("n")).project(List.of(n.as("n"), group.as("group")));

    Map<Long, List<WrittenFile>> groups =
        session.write(grouped, ParquetField.of(NUMBER), target(most));

    assertThat(groups).containsOnlyKeys(3L, 7L);
    assertThat(groups.get(7L)).singleElement().extracting(WrittenFile::rows).isEqualTo(1L);
    Location file = groups.get(3L).get(0).path();
    assertThat(file.toPath()).hasParent(folder.resolve("k=%3A 3"));
    assertThat(session.describe(file).columns()).isEqualTo(NUMBER);
    assertThat(session.query(Plan.Scan.of(List.of(file), NUMBER)).toList())
        .map(row -> row.get(0))
        .containsExactly(0L, 2L, 3L);
  }

  @Test
  void groupsThatTakeTurnsHaveAFileEach() {
    Plan numbers = numbers(30);
    Expr group = Functions.call("%", List.of(numbers.ref("n"), Expr.of(5)));
    Map<Long, List<WrittenFile>> groups =
        session.write(
            numbers.extend(group.as("group")),
            ParquetField.of(NUMBER),
            FileTarget.in(Location.of(folder), 5));

    assertThat(groups)
        .hasSize(5)
        .allSatisfy(
            (number, files) ->
                assertThat(files).singleElement().extracting(WrittenFile::rows).isEqualTo(6L));
  }

  @Test
  void rowsWithoutColumnsAreCounted() {
    Plan none = session.materialize(numbers(3).project(List.of()));

    assertThat(session.count(Plan.union(List.of(none, none.limit(2))))).isEqualTo(5);
  }

  @Test
  void noRowsMakeNoFile() {
    assertThat(session.write(Plan.empty(NUMBER), Location.of(folder))).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aSortedPlanIsWrittenInSortedRowGroups() {
    Plan numbers = numbers(500_000);
    Plan negated = numbers.project(List.of(numbers.ref("n").negate().as("n"))).sortBy(List.of("n"));
    Location file = session.write(negated, Location.of(folder)).get(0).path();
    Plan scan = new Plan.Scan(List.of(ScanFile.whole(file)), NUMBER, List.of(), true);
    SortKey position = SortKey.ascending(scan.ref(Plan.Scan.POSITION.name()));
    Plan pairs = scan.window(List.of(), List.of(position), WindowCall.lag("before", scan.ref("n")));
    assertThat(session.count(pairs.filter(pairs.ref("n").lessThan(pairs.ref("before")))))
        .isLessThan(5);
  }

  @Test
  void aScanMasksRowsAndAddsConstantsAndMissingColumns() {
    Location file =
        session.write(numbers(20).sortBy(List.of("n")), Location.of(folder)).get(0).path();
    Plan scan =
        new Plan.Scan(
            List.of(
                new ScanFile(file, List.of(Expr.of(1)), RoaringBitmap.bitmapOfRange(1, 18), false),
                new ScanFile(file, List.of(Expr.of(2)), RoaringBitmap.bitmapOf(7, 9), true),
                new ScanFile(file, List.of(Expr.of(3)), new RoaringBitmap(), true)),
            List.of(NUMBER.get(0), new Column("added", Type.STRING)),
            List.of(new Column("file", Type.BIGINT)),
            true);
    assertThat(session.query(scan).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder(
            "{0, null, 1, 0}",
            "{18, null, 1, 18}",
            "{19, null, 1, 19}",
            "{7, null, 2, 7}",
            "{9, null, 2, 9}");
  }

  @Test
  void aVectorMasksTheNamedRowsAndThoseMaskedBefore() throws IOException {
    Plan numbers = numbers(600_000);
    Expr n = numbers.ref("n");
    Expr file = new Expr.If(n.lessThan(Expr.of(70_000)), Expr.of(0), Expr.of(2));
    List<RoaringBitmap> before =
        List.of(RoaringBitmap.bitmapOf(5, 80_000), RoaringBitmap.bitmapOf(1), new RoaringBitmap());

    Map<Long, WrittenVector> vectors =
        session.writeVectors(
            numbers.project(List.of(file.as("file"), n.as("n"))),
            before,
            FileTarget.in(Location.of(folder), 1));

    assertThat(vectors).containsOnlyKeys(0L, 2L);
    assertThat(stored(vectors.get(0L)))
        .isEqualTo(RoaringBitmap.or(RoaringBitmap.bitmapOfRange(0, 70_000), before.get(0)));
    assertThat(stored(vectors.get(2L))).isEqualTo(RoaringBitmap.bitmapOfRange(70_000, 600_000));
    assertThat(vectors.get(0L).rows()).isEqualTo(70_001);
    assertThat(before.get(0).toArray()).containsExactly(5, 80_000);
  }

  /** The bitmap follows the vector's size, its magic number, a count and a key. */
  private static RoaringBitmap stored(WrittenVector vector) throws IOException {
    RoaringBitmap rows = new RoaringBitmap();
    rows.deserialize(
        ByteBuffer.wrap(
                vector.pending().isPresent()
                    ? vector.pending().get().content()
                    : Files.readAllBytes(vector.file().toPath()))
            .position(vector.offset() + 20)
            .slice());
    return rows;
  }

  @Test
  void aScanCastsWhatOlderFilesStoredNarrower() {
    List<Column> narrow = columns("N INT, s STRUCT<a: FLOAT>");
    List<Column> wide = columns("n DECIMAL(12,1), s STRUCT<b: INT, a: DOUBLE>");
    Row inner = Row.of(columns("a FLOAT"), 0.5f);
    Location old =
        session.write(values(Row.of(narrow, 7, inner)), Location.of(folder)).get(0).path();
    Location recent =
        session
            .write(values(Row.of(wide, new BigDecimal("1.5"), null)), Location.of(folder))
            .get(0)
            .path();
    assertThat(session.query(Plan.Scan.of(List.of(old, recent), wide)).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("{7.0, {null, 0.5}}", "{1.5, null}");
  }

  private static List<Column> columns(String spelling) {
    return ((Type.Struct) Type.parse("STRUCT<" + spelling + ">")).fields();
  }

  @Test
  void aColumnWithNaNHasNoUpperBound() {
    List<Column> x = columns("x DOUBLE");
    WrittenFile file =
        session.write(values(Row.of(x, 1.0), Row.of(x, Double.NaN)), Location.of(folder)).get(0);
    assertThat(file.statistics().get("x").max()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"${env:HOME} $0", "a\\' OR TRUE --\\", "\\u0041 \\% /* `\n\r\t\""})
  void textStaysText(String text) {
    Type named = new Type.Struct(List.of(new Column(text, Type.STRING)));
    Row row =
        Row.of(
            List.of(new Column(text, Type.STRING), new Column("s", named)),
            text,
            Row.of(((Type.Struct) named).fields(), text));
    Location file = session.write(values(row), Location.of(folder)).get(0).path();
    assertThat(session.only(Plan.Scan.of(List.of(file), row.columns()))).isEqualTo(row);
  }

  @Test
  void heldRowsAreEvaluatedOnce() {
    Expr draw = new Expr.Call(VolatileFunction.UUID, List.of(), Type.STRING);
    Plan.Materialized materialized =
        session.materialize(numbers(50).project(List.of(draw.as("draw"))));
    assertThat(materialized.rows()).isEqualTo(50);
    assertThat(
            session.count(Plan.union(List.of(materialized, materialized)).groupBy(List.of("draw"))))
        .isEqualTo(50);
  }

  @Test
  void textIsWrittenAsAJsonString() {
    List<Named> texts =
        Stream.of("[\u0000\u001f\t\"\\/é😀]", "", null)
            .map(
                text ->
                    new Expr.Call(
                            Operator.JSON_STRING,
                            List.of(new Expr.Literal(text, Type.STRING)),
                            Type.STRING)
                        .as("json"))
            .toList();
    assertThat(session.only(numbers(1).project(texts)).values())
        .containsExactly("\"[\\u0000\\u001F\\t\\\"\\\\/é😀]\"", "\"\"", "null");
  }

  @Test
  void aWideDecimalKeepsItsScale() {
    Type wide = new Type.Decimal(38, 10);
    Expr small = new Expr.Literal(new BigDecimal("1.0000000001"), wide);
    Expr product = new Expr.Call(Operator.MULTIPLY, List.of(small, Expr.of(3)), wide);
    Expr sum = new Expr.Call(Operator.ADD, List.of(product, small), wide);
    assertThat(session.only(numbers(1).project(List.of(sum.as("sum")))).text(0))
        .isEqualTo("4.0000000004");
  }

  @Test
  void aWindowTakesAFilterAndNeedsNoOrder() {
    Plan numbers = numbers(3);
    Aggregation positive =
        Aggregation.count("positive").where(Expr.of(0).lessThan(numbers.ref("n")));
    Plan windowed =
        numbers.window(
            List.of(),
            List.of(),
            WindowCall.rowNumber("number"),
            WindowCall.of(positive, Frame.DEFAULT));
    assertThat(session.query(windowed.select(List.of("number", "positive"))).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("{1, 2}", "{2, 2}", "{3, 2}");
  }

  @ParameterizedTest
  @CsvSource({"0001-01-01,0001-01-01", "+12345-06-07,12345-06-07", "-0043-03-15,0044-03-15 (BC)"})
  void aFarDateHasOneText(LocalDate date, String text) {
    Expr canonical =
        new Expr.Call(
            Operator.CANONICAL_TEXT, List.of(new Expr.Literal(date, Type.DATE)), Type.STRING);
    assertThat(session.only(numbers(1).project(List.of(canonical.as("text")))).get(0))
        .isEqualTo(text);
  }

  @Test
  void consolidationIsByValue() {
    List<Column> x = List.of(new Column("x", Type.DOUBLE));
    Row zero = Row.of(x, 0.0);
    Row nan = Row.of(x, Double.NaN);
    Row none = Row.of(x, new Object[1]);
    Weighted change =
        Weighted.of(values(zero, zero, nan, none))
            .minus(Weighted.of(values(Row.of(x, -0.0), nan, none)))
            .consolidate();
    assertThat(session.query(change.plan()).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("{0.0, 2}", "{-0.0, -1}");
    assertThat(session.query(change.positivePart()).toList()).containsExactly(zero, zero);
  }

  @Test
  void canonicalTextIsAsSpecified() {
    Plan row = values(VALUES);
    Plan texts =
        row.project(
            row.scope().named().stream()
                .map(
                    c ->
                        new Expr.Call(Operator.CANONICAL_TEXT, List.of(c.value()), Type.STRING)
                            .as(c.name()))
                .toList());
    assertThat(session.only(texts).values())
        .containsExactly(
            "true",
            "-1",
            "2",
            "3",
            "-9223372036854775808",
            "3fb99999a0000000",
            "8000000000000000",
            "12.5",
            "'; é\0",
            "00ff",
            "1500-02-03",
            "-1",
            "1774751400000000",
            "10:2026-01-31-",
            "1:k1:1",
            "3:a b16:3ff8000000000000");
  }

  @ParameterizedTest
  @CsvSource({"0.50,2,0.5", "-0.50,2,-0.5", "0.00,2,0", "100.00,9,100", "0.00,9,0", "100,9,100"})
  void aDecimalsTextDoesNotDependOnItsType(BigDecimal value, int precision, String text) {
    Expr decimal = new Expr.Literal(value, new Type.Decimal(precision, value.scale()));
    Expr canonical = new Expr.Call(Operator.CANONICAL_TEXT, List.of(decimal), Type.STRING);
    assertThat(session.only(numbers(1).project(List.of(canonical.as("text")))).get(0))
        .isEqualTo(text);
  }

  @Test
  void aValueThatDoesNotConvertIsTheDatasFault() {
    Plan plan = numbers(1000);
    assertThatThrownBy(
            () ->
                session
                    .query(plan.project(List.of(plan.ref("n").castTo(Type.TINYINT).as("n"))))
                    .toList())
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA));
  }

  @Test
  void aBigSortedResultStreamsInOrder() {
    Plan numbers = numbers(600_000);
    long next = -599_999;
    try (Rows rows =
        session.query(
            numbers.project(List.of(numbers.ref("n").negate().as("n"))).sortBy(List.of("n")))) {
      for (Row row : rows) {
        assertThat(row.get(0)).isEqualTo(next++);
      }
    }
    assertThat(next).isEqualTo(1);
  }

  @Test
  void aLoadEndsWithItsSourcesFailure() {
    RuntimeException failure = new IllegalStateException("the disk went away");
    assertThatThrownBy(
            () ->
                session.load(
                    NUMBER,
                    sink -> {
                      LongStream.range(0, 50_000).forEach(n -> sink.add(new Object[] {n}));
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(session.count(numbers(3))).isEqualTo(3);
  }

  /** Whether the positions are few or many, and list what is read or what is not. */
  @ParameterizedTest
  @CsvSource({"1, false", "100000, false", "1, true", "100000, true"})
  void aRowThatIsNotReadCannotFailAnExpression(int listed, boolean only) {
    Plan numbers = numbers(400_000);
    Expr n = numbers.ref("n");
    Expr text = new Expr.If(n.equalTo(Expr.of(7)), Expr.of("seven"), n.castTo(Type.STRING));
    Plan rows = numbers.sortBy(List.of("n")).extend(text.as("text"));
    List<Location> files =
        session.write(rows, Location.of(folder)).stream().map(WrittenFile::path).toList();
    Plan whole =
        new Plan.Scan(
            files.stream().map(ScanFile::whole).toList(), rows.columns(), List.of(), true);
    long bad = (Long) session.only(whole.filter(n.equalTo(Expr.of(7)))).get(2);
    RoaringBitmap positions =
        RoaringBitmap.bitmapOfRange(bad + (only ? 1 : 0), bad + listed + (only ? 1 : 0));
    if (only) {
      positions.add((int) bad - 1);
    }
    Plan scan =
        new Plan.Scan(
            files.stream().map(file -> new ScanFile(file, List.of(), positions, only)).toList(),
            rows.columns(),
            List.of(),
            false);

    Plan sound = scan.filter(scan.ref("text").castTo(Type.BIGINT).equalTo(n));
    assertThat(session.count(sound))
        .isEqualTo(only ? files.size() * (listed + 1L) : 400_000 - files.size() * (long) listed);
  }
}
