package io.varve.files;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.convert.Converter;
import io.varve.files.convert.TypeSuggestion;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.files.records.Header;
import io.varve.plan.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A delivered file whose header has been read, with the columns that its folders add.
 *
 * @param constants those columns' texts. A column that the file has itself is not among them.
 */
public record OpenedFile(
    FileFingerprint delivery,
    InputFile file,
    Map<String, @Nullable String> constants,
    ReadOptions options) {
  /** See {@link InputFile#open}. */
  public static OpenedFile open(
      FileFingerprint delivery, ReadOptions given, List<String> required, Session session) {
    ReadOptions options = delivery.isLenient() ? given.asLenient() : given;
    Map<String, @Nullable String> constants = new LinkedHashMap<>();
    delivery
        .folderColumns()
        .forEach(
            (key, value) -> options.columnOf(key).ifPresent(name -> constants.put(name, value)));
    InputFile file =
        InputFile.open(
            delivery.file(),
            options,
            required.stream().filter(name -> !constants.containsKey(name)).toList(),
            session);
    file.headers().forEach(header -> constants.remove(header.name()));
    return new OpenedFile(delivery, file, constants, options);
  }

  public List<Header> headers() {
    return Stream.concat(
            file.headers().stream(),
            constants.keySet().stream().map(name -> new Header(name, Optional.empty())))
        .toList();
  }

  /** See {@link InputFile#timeType}. */
  public Type timeType(String column) {
    return constants.containsKey(column)
        ? TypeSuggestion.timeType(Stream.<@Nullable String>of(constants.get(column)), options)
        : file.timeType(column);
  }

  /** The file's path, and then its folders' values for these columns. */
  List<Expr.Literal> literals(List<Column> columns, List<String> key) {
    if (!key.isEmpty()
        && key.stream()
            .allMatch(name -> constants.containsKey(name) && constants.get(name) == null)) {
      throw refused("", "", Fault.noKey(key, options.syntax()));
    }
    List<Expr.Literal> literals = new ArrayList<>(List.of(Expr.of(delivery.path())));
    for (Column column : columns) {
      String text = constants.get(column.name());
      Object value =
          text == null || options.isNull(text) ? null : new Converter(column, options).ofText(text);
      if (text != null && value instanceof Fault fault) {
        throw refused(column.name(), text, fault);
      }
      literals.add(new Expr.Literal(value, column.type()));
    }
    return literals;
  }

  private VarveException refused(String column, String text, Fault fault) {
    return VarveException.data(
        "in the folders of " + delivery.path() + ", " + BadRows.sentence(column, text, fault),
        fault.next());
  }
}
