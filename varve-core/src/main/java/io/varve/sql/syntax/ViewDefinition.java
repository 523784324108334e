package io.varve.sql.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.sql.lex.Lexer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE MATERIALIZED VIEW said. It is stored as JSON in a table property, so the names of its
 * components are part of the stored format.
 *
 * @param query as it was written
 */
public record ViewDefinition(
    String query,
    List<Constraint> constraints,
    List<String> partitionBy,
    @Nullable String comment,
    Map<String, String> properties,
    Policy policy) {

  /** A row for which the condition is FALSE is dropped, or else fails the refresh. */
  public record Constraint(String name, String condition, boolean drops) {}

  public enum Policy {
    AUTO,
    INCREMENTAL,
    INCREMENTAL_STRICT,
    FULL;

    public String sql() {
      return name().replace('_', ' ');
    }
  }

  public Statement.Storage storage() {
    return new Statement.Storage(partitionBy, Optional.ofNullable(comment), properties);
  }

  /** Whether the two differ in nothing but spacing and comments. */
  public boolean meansTheSameAs(ViewDefinition other) {
    return Lexer.words(sql("v")).equals(Lexer.words(other.sql("v")));
  }

  /** The statement that makes this view. */
  public String sql(String name) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add("CREATE MATERIALIZED VIEW " + Lexer.tableName(name));
    if (!constraints.isEmpty()) {
      lines.add(
          constraints.stream()
              .map(
                  each ->
                      "CONSTRAINT %s CHECK (%s) ON MISMATCH %s"
                          .formatted(
                              Lexer.name(each.name()),
                              each.condition(),
                              each.drops() ? "DROP" : "FAIL"))
              .collect(joining(",\n ", "(", ")")));
    }
    if (!partitionBy.isEmpty()) {
      lines.add(
          partitionBy.stream().map(Lexer::name).collect(joining(", ", "PARTITIONED BY (", ")")));
    }
    if (comment != null) {
      lines.add("COMMENT " + Lexer.string(comment));
    }
    if (!properties.isEmpty()) {
      lines.add(
          new TreeMap<>(properties)
              .entrySet().stream()
                  .map(each -> Lexer.string(each.getKey()) + " = " + Lexer.string(each.getValue()))
                  .collect(joining(", ", "TBLPROPERTIES (", ")")));
    }
    return lines.add("REFRESH POLICY " + policy.sql()).add("AS " + query).toString();
  }
}
