package io.varve.files;

import io.varve.Location;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** CSV and its like. */
final class SeparatedText implements Records {
  private final TextSource source;
  private final HeaderLine header;

  SeparatedText(TextSource source, List<String> required) {
    this.source = source;
    this.header = HeaderLine.find(source, required);
  }

  @Override
  public Location path() {
    return source.path();
  }

  @Override
  public Naming naming() {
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
