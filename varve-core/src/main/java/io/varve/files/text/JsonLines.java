package io.varve.files.text;

import static java.util.stream.Collectors.toSet;

import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.HeaderMatch;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.records.LineSource;
import io.varve.files.records.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/**
 * JSON Lines, or an array of objects. Its header is every key that any of its objects has, so
 * finding it reads the whole file.
 */
public final class JsonLines implements Records {
  private final TextSource source;
  private final HeaderNames naming;

  /** By each key as it is written. Keys that are one header in two spellings share a position. */
  private final Map<String, Integer> positions = new HashMap<>();

  public JsonLines(TextSource source, List<String> required) {
    this.source = source;
    List<String> headers = new ArrayList<>();
    Map<String, Integer> byName = new HashMap<>();
    JsonObjects.Keys keys = withObjects(JsonObjects::keys);
    ReadOptions options = source.options();
    Set<String> apart =
        Stream.concat(options.renames().keySet().stream(), options.ignored().stream())
            .filter(keys.all()::contains)
            .map(ColumnNames::of)
            .filter(keys.twice()::contains)
            .collect(toSet());
    for (String key : keys.all()) {
      String name = ColumnNames.of(key);
      String header =
          name.isEmpty() || apart.contains(name)
              ? key
              : options.lenient() ? name : name + " " + HeaderMatch.symbols(key);
      int position = byName.computeIfAbsent(header, unseen -> headers.size());
      if (position == headers.size()) {
        headers.add(key);
      }
      positions.put(key, position);
    }
    naming = new HeaderNames(headers, source.options());
    if (naming.width() == 0) {
      throw VarveException.data(
          source.path() + (headers.isEmpty() ? " is empty" : " has no key with a letter or digit"),
          "export it again with an object on each line, or move it away");
    }
    naming.require(source.path().toString(), required);
  }

  @Override
  public HeaderNames naming() {
    return naming;
  }

  @Override
  public BadRows noBadRows() {
    return source.noBadRows();
  }

  @Override
  public <T> T read(Function<Stream<Line>, T> work) {
    return withObjects(
        objects -> {
          LineSource lines = () -> objects.next(positions, naming.headers().size());
          return work.apply(
              lines.withoutLast(source.options().forms().footerRows()).stream()
                  .filter(line -> line.fault() != null || !line.isEmpty()));
        });
  }

  private <T> T withObjects(IOFunction<JsonObjects, T> work) {
    return source.read(
        text ->
            work.apply(
                new JsonObjects(
                    text, source.options(), Archive.contentOf(source.path()) == FileKind.JSON)));
  }
}
