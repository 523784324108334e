package io.varve.files;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A file whose records stream through Java into the engine. Its columns are text unless typed. */
record RecordFile(Records records, ReadOptions options) implements InputFile {
  private static final int SAMPLE_ROWS = 1000;

  @Override
  public Path path() {
    return records.path();
  }

  @Override
  public List<Header> headers() {
    return records.naming().names().stream()
        .map(name -> new Header(name, Optional.empty()))
        .toList();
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
    RecordRows rows = new RecordRows(records.naming(), wanted, key, options);
    List<Column> columns = new ArrayList<>(wanted);
    columns.add(new Column(LINE, Type.BIGINT));
    while (true) {
      BadRows bad = records.noBadRows();
      Consumer<RowSink> source =
          sink ->
              records.read(
                  lines -> {
                    lines.forEach(line -> rows.add(line, sink, bad));
                    return sink;
                  });
      Plan.Held held = session.load(rows.columns(), source);
      if (!rows.takeRevisions()) {
        boolean rejects = bad.rejected() > 0;
        return new Contents(
            (rejects ? Rejects.without(held) : held).conformTo(columns),
            held.rows() - bad.rejected(),
            bad.problems(),
            List.of(held),
            rejects ? Optional.of(Rejects.among(held, LINE, wanted)) : Optional.empty());
      }
      session.release(held);
    }
  }

  @Override
  public void requireIntact(Session session) {
    records.read(Stream::count);
  }

  @Override
  public Map<String, Type> suggestTypes() {
    Naming naming = records.naming();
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
    return line.fault() == null && line.size() <= records.naming().headers().size();
  }
}
