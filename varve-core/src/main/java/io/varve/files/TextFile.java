package io.varve.files;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Separated text, which streams through Java into the engine. */
final class TextFile implements InputFile {
  private static final int SAMPLE_ROWS = 1000;

  private final TextSource source;
  private final ReadOptions options;
  private final HeaderLine header;

  TextFile(Path path, ReadOptions options, List<String> required) {
    this.source = new TextSource(path, options);
    this.options = options;
    try {
      this.header = HeaderLine.find(source, options, required);
    } catch (Lines.Broken e) {
      throw broken(e);
    }
  }

  @Override
  public Path path() {
    return source.path();
  }

  @Override
  public List<Header> headers() {
    return header.naming().names().stream()
        .map(name -> new Header(name, Optional.empty()))
        .toList();
  }

  @Override
  public Type timeType(String column) {
    int position = header.naming().position(column);
    return withBody(
        body ->
            TypeSuggestion.timeType(
                body.filter(line -> line.fault() == null).map(line -> line.cell(position)),
                options));
  }

  @Override
  public Contents read(Session session, List<Column> wanted, List<String> key) {
    TextRows rows = new TextRows(header.naming(), wanted, key, options);
    List<Column> columns = new ArrayList<>(wanted);
    columns.add(new Column(LINE, Type.BIGINT));
    while (true) {
      BadRows bad = noBadRows();
      Plan.Held held =
          withBody(
              body ->
                  session.load(rows.columns(), sink -> body.forEach(l -> rows.add(l, sink, bad))));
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
    withBody(Stream::count);
  }

  @Override
  public Map<String, Type> suggestTypes() {
    Naming naming = header.naming();
    List<Line> sample =
        withBody(
            body ->
                body.limit(SAMPLE_ROWS)
                    .filter(line -> line.fault() == null && line.size() <= naming.headers().size())
                    .toList());
    Map<String, Type> types = new LinkedHashMap<>();
    for (String name : naming.names()) {
      TypeSuggestion.of(sample.stream().map(line -> line.cell(naming.position(name))), options)
          .ifPresent(type -> types.put(name, type));
    }
    return types;
  }

  private BadRows noBadRows() {
    return new BadRows(path().toString(), "line", options);
  }

  private <T> T withBody(Function<Stream<Line>, T> work) {
    try (Reader text = source.open()) {
      IOUtils.skipFully(text, header.offset());
      Lines lines = new Lines(text, header.separator(), options.trim(), header.number());
      lines.next();
      Body body = new Body(lines, header.naming());
      return work.apply(Stream.iterate(next(body), Objects::nonNull, previous -> next(body)));
    } catch (Lines.Broken e) {
      throw broken(e);
    } catch (UncheckedIOException e) {
      throw source.failure(requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw source.failure(e);
    }
  }

  private static @Nullable Line next(Body body) {
    try {
      return body.next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private VarveException broken(Lines.Broken e) {
    BadRows bad = noBadRows();
    bad.add(e.line, e.fault);
    return new VarveException(VarveException.Kind.DATA, bad.problems(), null);
  }
}
