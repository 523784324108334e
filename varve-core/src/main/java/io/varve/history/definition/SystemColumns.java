package io.varve.history.definition;

import io.varve.Column;
import io.varve.Option;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.HistoryShapes;
import io.varve.files.options.GivenOptions;
import io.varve.plan.Expr;
import io.varve.plan.Scope;
import io.varve.sql.resolve.HistoryShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a history adds to its source's.
 *
 * @param openEnd the {@code to} of open versions; null for NULL
 * @param id the surrogate key's column, if there is one
 * @param markers whether each deletion is a row
 */
public record SystemColumns(
    String from,
    String to,
    String active,
    String hash,
    @Nullable Time openEnd,
    @Nullable String id,
    boolean markers) {
  public static final String DELETED = HistoryShape.DELETED;

  public static SystemColumns of(LoadSettings loading) {
    Map<String, String> options = loading.options();
    HistoryShape shape = HistoryShapes.of(List.of(), options);
    SystemColumns systemColumns =
        new SystemColumns(
            shape.from(),
            shape.to(),
            shape.active(),
            shape.hash(),
            Optional.ofNullable(options.get(Option.OPEN_END.key()))
                .filter(end -> !end.equalsIgnoreCase("null"))
                .map(Time::parse)
                .orElse(null),
            options.get(Option.SURROGATE_KEY.key()),
            GivenOptions.choice(
                    Option.DELETE_MARKERS,
                    options.getOrDefault(Option.DELETE_MARKERS.key(), "false"))
                .equals("true"));
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : systemColumns.names()) {
      if (!seen.add(name)) {
        throw VarveException.usage(
            "two of the history's own columns are named " + name, "give each its own name");
      }
    }
    return systemColumns;
  }

  public List<Column> columns(Type timeType) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column(from, timeType));
    columns.add(new Column(to, timeType));
    columns.add(new Column(active, Type.BOOLEAN));
    columns.add(new Column(hash, Type.STRING));
    if (id != null) {
      columns.add(new Column(id, Type.STRING));
    }
    if (markers) {
      columns.add(new Column(DELETED, Type.BOOLEAN));
    }
    return columns;
  }

  public List<String> names() {
    return columns(Type.DATE).stream().map(Column::name).toList();
  }

  /** TRUE of a version, and FALSE of a delete marker. */
  public Expr isVersion(Scope row) {
    return markers ? row.ref(DELETED).not() : Expr.of(true);
  }
}
