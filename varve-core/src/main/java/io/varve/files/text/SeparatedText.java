package io.varve.files.text;

import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.records.Body;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.records.Records;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** CSV and its like. */
public final class SeparatedText implements Records {
  private final TextSource source;
  private final HeaderLine header;

  public SeparatedText(TextSource source, List<String> required) {
    this.source = source;
    this.header = HeaderLine.find(source, required);
  }

  @Override
  public HeaderNames naming() {
    return header.naming();
  }

  @Override
  public BadRows noBadRows() {
    return source.noBadRows();
  }

  @Override
  public <T> T read(Function<Stream<Line>, T> work) {
    return source.read(
        text -> {
          IOUtils.skipFully(text, header.offset());
          ReadOptions options = source.options();
          boolean trusted = options.quoting().stated() || options.lenient();
          Lines lines =
              new Lines(
                  text,
                  header.separator(),
                  options,
                  header.number(),
                  trusted ? null : new StrayQuotes(header.separator(), header.naming(), options));
          lines.next();
          return work.apply(new Body(lines, header.naming(), options).stream());
        });
  }
}
