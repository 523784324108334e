package io.varve.plan;

import io.varve.Column;
import io.varve.Type;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a column, or a part of one, is called in Parquet files.
 *
 * @param id Parquet's field id
 * @param parts a struct's fields, an array's element, or a map's key and value
 * @param width of a CHAR: shorter text is read with spaces behind it
 */
public record ParquetField(
    String name, OptionalInt id, List<ParquetField> parts, OptionalInt width) {
  public ParquetField {
    parts = List.copyOf(parts);
  }

  /** Columns that are stored under their own names. */
  public static List<ParquetField> of(List<Column> columns) {
    return columns.stream().map(column -> of(column.name(), column.type())).toList();
  }

  private static ParquetField of(String name, Type type) {
    List<ParquetField> parts = List.of();
    if (type instanceof Type.Struct struct) {
      parts = of(struct.fields());
    } else if (type instanceof Type.ArrayOf array) {
      parts = List.of(of("element", array.element()));
    } else if (type instanceof Type.MapOf map) {
      parts = List.of(of("key", map.key()), of("value", map.value()));
    }
    return new ParquetField(name, OptionalInt.empty(), parts, OptionalInt.empty());
  }

  /** The column of this type as the files name it, at every depth. */
  public Column column(Type type) {
    Type stored = type;
    if (type instanceof Type.Struct struct) {
      stored = new Type.Struct(columns(parts, struct.fields()));
    } else if (type instanceof Type.ArrayOf array) {
      stored = new Type.ArrayOf(parts.get(0).column(array.element()).type());
    } else if (type instanceof Type.MapOf map) {
      stored =
          new Type.MapOf(
              parts.get(0).column(map.key()).type(), parts.get(1).column(map.value()).type());
    }
    return new Column(name, stored);
  }

  /** Each column as the field at its position names it. */
  public static List<Column> columns(List<ParquetField> fields, List<Column> columns) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> fields.get(i).column(columns.get(i).type()))
        .toList();
  }

  public ParquetField withoutId() {
    return new ParquetField(name, OptionalInt.empty(), parts, width);
  }

  public ParquetField withParts(List<ParquetField> others) {
    return new ParquetField(name, id, others, width);
  }

  /** This field, and its parts at every depth. */
  public Stream<ParquetField> all() {
    return Stream.concat(Stream.of(this), parts.stream().flatMap(ParquetField::all));
  }
}
