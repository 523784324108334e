package io.varve.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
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
    try {
      header = HeaderLine.find(source, source.options(), required);
    } catch (Broken e) {
      throw e.refusal(source.noBadRows());
    }
  }

  @Override
  public Path path() {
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
    try (Reader text = source.open()) {
      IOUtils.skipFully(text, header.offset());
      Lines lines = new Lines(text, header.separator(), source.options().trim(), header.number());
      lines.next();
      return work.apply(new Body(lines, header.naming()).stream());
    } catch (Broken e) {
      throw e.refusal(noBadRows());
    } catch (UncheckedIOException e) {
      throw source.failure(requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw source.failure(e);
    }
  }
}
