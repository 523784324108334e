package io.varve.duckdb.parquet;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.function.NestedSql;
import io.varve.duckdb.syntax.FieldNames;
import io.varve.duckdb.syntax.Sql;
import io.varve.engine.parquet.FileField;
import io.varve.engine.render.Renderer;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * How a file gives a scan's stored columns. Files that agree in it are read together.
 *
 * @param columns what to ask DuckDB for, by name: it finds no field of a struct by its id
 * @param values for each of the scan's columns, its SQL over those, named by position
 */
record FileProjection(List<Column> columns, List<String> values) {
  /** Takes the file's footer, if the scan depends on it. */
  static FileProjection of(Plan.Scan scan, Optional<FileFacts> file) {
    Parts parts = new Parts(file, scan.byId());
    List<Part> all = parts.fields(scan.fields(), scan.stored(), file.map(FileFacts::columns), 0);
    List<String> values = new ArrayList<>();
    for (Part part : all) {
      String value = "f." + Renderer.column(values.size());
      values.add(part.value(value));
    }
    return new FileProjection(all.stream().map(Part::stored).toList(), values);
  }

  /**
   * A column or a part of one.
   *
   * @param correction takes the SQL of the stored value to that of the wanted one, if more than
   *     names differ
   */
  private record Part(Column stored, Type wanted, Optional<UnaryOperator<String>> correction) {
    String value(String sql) {
      return correction
          .map(change -> change.apply(sql))
          .orElseGet(() -> FieldNames.change(sql, stored.type(), wanted));
    }
  }

  /** Matches what is wanted with what one file has. {@code depth} counts the lambdas around. */
  private record Parts(Optional<FileFacts> file, boolean byId) {
    List<Part> fields(
        List<ParquetField> fields, List<Column> wanted, Optional<FileField> struct, int depth) {
      List<Part> parts = new ArrayList<>();
      for (ParquetField field : fields) {
        Optional<FileField> found = struct.flatMap(own -> own.find(field, byId));
        String name =
            byId ? found.map(FileField::name).orElse(FileField.absent(parts.size())) : field.name();
        parts.add(part(name, field, wanted.get(parts.size()).type(), found, depth));
      }
      return parts;
    }

    private Part part(
        String name, ParquetField field, Type type, Optional<FileField> found, int depth) {
      if (type instanceof Type.Struct struct) {
        return struct(
            name, field, struct, found.filter(own -> own.shape() == FileField.Shape.STRUCT), depth);
      } else if (Types.isNested(type)) {
        return collection(name, field, type, found, depth);
      } else if (Types.isFloating(type)) {
        // Some writers leave NaN out of a column's bounds, and DuckDB would skip its rows by them.
        String guarded = "CASE WHEN isnan(%1$s) THEN %2$s ELSE %1$s END";
        return new Part(
            new Column(name, type),
            type,
            Optional.of(value -> guarded.formatted(value, Sql.cast("'NaN'", type))));
      } else if (field.width().isPresent()) {
        String padded = "CASE WHEN length(%1$s) < %2$s THEN rpad(%1$s, %2$s, ' ') ELSE %1$s END";
        return new Part(
            new Column(name, type),
            type,
            Optional.of(text -> padded.formatted(text, field.width().getAsInt())));
      }
      return file.flatMap(FileFacts::spark)
          .filter(unused -> Types.isTime(type))
          .flatMap(notes -> found.flatMap(own -> StoredTime.of(own, notes)))
          .map(
              time ->
                  new Part(
                      new Column(name, time.type()),
                      type,
                      Optional.of(value -> time.corrected(value, type))))
          .orElse(new Part(new Column(name, type), type, Optional.empty()));
    }

    private Part struct(
        String name, ParquetField field, Type.Struct type, Optional<FileField> found, int depth) {
      List<Part> parts = fields(field.parts(), type.fields(), found, depth);
      List<Column> stored = new ArrayList<>(parts.stream().map(Part::stored).toList());
      // To tell whether a struct is NULL, DuckDB must read one of the fields that it has.
      found
          .filter(own -> field.parts().stream().allMatch(part -> own.find(part, byId).isEmpty()))
          .ifPresent(own -> stored.add(new Column(own.parts().get(0).name(), Type.STRING)));
      Type read = new Type.Struct(stored);
      UnaryOperator<String> rebuilt =
          value ->
              "CASE WHEN %s IS NOT NULL THEN %s END"
                  .formatted(
                      value,
                      NestedSql.struct(
                          IntStream.range(0, parts.size())
                              .mapToObj(i -> parts.get(i).value(NestedSql.field(value, read, i)))
                              .toList(),
                          type));
      return new Part(
          new Column(name, read),
          type,
          Optional.of(rebuilt)
              .filter(unused -> stored.size() > parts.size() || anyCorrected(parts)));
    }

    private Part collection(
        String name, ParquetField field, Type type, Optional<FileField> found, int depth) {
      List<Type> types = Types.parts(type);
      Optional<List<FileField>> own =
          found.map(FileField::parts).filter(all -> all.size() == types.size());
      List<Part> parts =
          IntStream.range(0, types.size())
              .mapToObj(
                  i ->
                      part(
                          name,
                          field.parts().get(i),
                          types.get(i),
                          own.map(all -> all.get(i)),
                          depth + 1))
              .toList();
      Part first = parts.get(0);
      Part last = parts.get(parts.size() - 1);
      String each = "n" + depth;
      Type read;
      UnaryOperator<String> rebuilt;
      if (type instanceof Type.MapOf) {
        read = new Type.MapOf(first.stored().type(), last.stored().type());
        rebuilt =
            map ->
                "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
                    .formatted(
                        map, each, first.value(each + "['key']"), last.value(each + "['value']"));
      } else {
        read = new Type.ArrayOf(first.stored().type());
        rebuilt =
            list -> "list_transform(%s, lambda %s: %s)".formatted(list, each, first.value(each));
      }
      return new Part(
          new Column(name, read), type, Optional.of(rebuilt).filter(unused -> anyCorrected(parts)));
    }

    private static boolean anyCorrected(List<Part> parts) {
      return parts.stream().anyMatch(part -> part.correction().isPresent());
    }
  }
}
