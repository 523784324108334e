package io.varve.sql.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.sql.lex.Lexer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named query that holds no rows. It is stored as JSON, so the names of its components are part
 * of the stored format.
 *
 * @param query as it was written
 * @param selected the query's columns when the view was made. A column that a table gains later is
 *     not among them
 * @param columns the view's names for those
 */
public record PlainView(
    String query, List<String> selected, List<String> columns, @Nullable String comment) {
  public PlainView withQuery(String other) {
    return new PlainView(other, selected, columns, comment);
  }

  /** The statement that makes this view. */
  public String sql(String name) {
    return "CREATE VIEW "
        + Lexer.tableName(name)
        + (columns.equals(selected)
            ? ""
            : columns.stream().map(Lexer::name).collect(joining(", ", " (", ")")))
        + (comment == null ? "" : "\nCOMMENT " + Lexer.string(comment))
        + "\nAS "
        + query;
  }
}
