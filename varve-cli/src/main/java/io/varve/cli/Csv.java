package io.varve.cli;

import de.siegmar.fastcsv.reader.CsvReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arguments that list values as a line of CSV. */
final class Csv {
  private Csv() {}

  /** The fields of one line, with null for an empty one. */
  static List<@Nullable String> fields(String line) {
    List<@Nullable String> fields = new ArrayList<>();
    CsvReader.builder()
        .ofCsvRecord(line)
        .forEach(
            record ->
                record.getFields().forEach(field -> fields.add(field.isEmpty() ? null : field)));
    return fields;
  }
}
