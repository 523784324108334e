package io.varve.files;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits rows into the good ones and {@link Contents#rejected}. */
final class Rejects {
  private Rejects() {}

  /** The rejects among rows that have a {@link Contents#REASON}, and whose line has this name. */
  static Plan among(Plan rows, String line, List<Column> wanted) {
    Plan bad = rows.filter(rows.ref(Contents.REASON.name()).isNotNull());
    return bad.extend(bad.ref(line).as(Contents.LINE.name()))
        .conformTo(
            Stream.concat(
                    Stream.of(Contents.LINE, Contents.REASON, Contents.ROW),
                    wanted.stream().filter(column -> !column.name().equals(line)))
                .toList());
  }

  /** The other rows. */
  static Plan without(Plan rows) {
    return rows.filter(rows.ref(Contents.REASON.name()).isNull());
  }

  static String json(Map<String, @Nullable String> cells) {
    ObjectNode row = JsonNodeFactory.instance.objectNode();
    cells.forEach(row::put);
    return row.toString();
  }
}
