package io.varve.files;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.files.convert.TypeSuggestion;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.records.Header;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.records.Records;
import io.varve.files.text.DebeziumEvents;
import io.varve.plan.Plan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file whose records stream through Java into the engine. Its columns are text unless typed. */
record RecordFile(Location path, Records records, ReadOptions options) implements InputFile {
  private static final int SAMPLE_ROWS = 1000;

  @Override
  public List<Header> headers() {
    return records.naming().names().stream()
        .map(name -> new Header(name, Optional.empty()))
        .toList();
  }

  @Override
  public Object layout() {
    return headers();
  }

  @Override
  public Type timeType(String column) {
    int position = records.naming().position(column);
    return records.read(
        lines ->
            TypeSuggestion.timeType(
                lines.filter(this::isInPlace).map(line -> line.cell(position)), options));
  }

  @Override
  public Contents read(Session session, List<Column> wanted, List<String> key) {
    return new RecordTable(records, options).read(session, wanted, key);
  }

  @Override
  public Optional<DebeziumEvents> changeEvents() {
    return records instanceof DebeziumEvents events ? Optional.of(events) : Optional.empty();
  }

  @Override
  public Optional<Contents> readAll(
      List<InputFile> alike, Session session, List<Column> wanted, List<String> key) {
    List<RecordFile> files = alike.stream().map(RecordFile.class::cast).toList();
    Function<RecordFile, RecordRows> start =
        file -> new RecordRows(file.records.naming(), wanted, key, file.options);
    List<Column> columns = start.apply(files.get(0)).columns();
    columns.add(MEMBER);
    AtomicBoolean clean = new AtomicBoolean(true);
    Plan.Materialized materialized =
        session.load(
            columns,
            sink -> {
              for (int i = 0; i < files.size() && clean.get(); i++) {
                Long member = (long) i;
                RecordRows rows = start.apply(files.get(i));
                BadRows bad = files.get(i).records.noBadRows();
                new RecordTable(files.get(i).records, files.get(i).options)
                    .feed(
                        rows,
                        values -> {
                          @Nullable Object[] row = Arrays.copyOf(values, values.length + 1);
                          row[values.length] = member;
                          sink.add(row);
                        },
                        bad);
                clean.set(
                    bad.rejected() == 0
                        && bad.problems().isEmpty()
                        && !rows.takeRevisions()
                        && rows.takeSwallowed().isEmpty());
              }
            });
    if (!clean.get()) {
      session.release(materialized);
      return Optional.empty();
    }
    return Optional.of(
        new Contents(materialized, materialized.rows(), List.of(), List.of(materialized)));
  }

  @Override
  public void requireIntact(Session session) {
    records.read(Stream::count);
  }

  @Override
  public Map<String, Type> suggestTypes() {
    HeaderNames naming = records.naming();
    List<Line> sample =
        records.read(lines -> lines.limit(SAMPLE_ROWS).filter(this::isInPlace).toList());
    Map<String, Type> types = new LinkedHashMap<>();
    for (String name : naming.names()) {
      TypeSuggestion.of(sample.stream().map(line -> line.cell(naming.position(name))), options)
          .ifPresent(type -> types.put(name, type));
    }
    return types;
  }

  /** Whether a record's cells can be taken for those of their columns. */
  private boolean isInPlace(Line line) {
    int width = records.naming().headers().size();
    return line.fault() == null
        && (line.size() <= width || (line.size() == width + 1 && line.trails(width)));
  }
}
