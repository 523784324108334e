package io.varve.sql.syntax;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.varve.Type;
import io.varve.sql.lex.Lexer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    Policy policy,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> clusterBy,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Output> columns) {
  public ViewDefinition {
    clusterBy = requireNonNullElse(clusterBy, List.of());
    columns = requireNonNullElse(columns, List.of());
  }

  /** A column of the view, which takes the query's column at its position. */
  public record Output(String name, @Nullable Type type, @Nullable String comment) {
    String sql() {
      return Lexer.name(name)
          + (type == null ? "" : " " + type)
          + (comment == null ? "" : " COMMENT " + Lexer.string(comment));
    }
  }

  /**
   * A row for which the condition is FALSE is dropped, or is kept with a warning, or else fails the
   * refresh.
   *
   * @param unique whether the condition is instead a list of columns that no two rows may share
   */
  public record Constraint(
      String name,
      String condition,
      boolean drops,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean warns,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unique) {
    String sql() {
      return "CONSTRAINT %s %s (%s) ON MISMATCH %s"
          .formatted(
              Lexer.name(name),
              unique ? "UNIQUE" : "CHECK",
              condition,
              drops ? "DROP" : warns ? "WARN" : "FAIL");
    }
  }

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
    return new Statement.Storage(partitionBy, clusterBy, Optional.ofNullable(comment), properties);
  }

  public ViewDefinition withQuery(String other) {
    return new ViewDefinition(
        other, constraints, partitionBy, comment, properties, policy, clusterBy, columns);
  }

  /** Whether the two differ in nothing but spacing and comments. */
  public boolean meansTheSameAs(ViewDefinition other) {
    return Lexer.words(sql("v")).equals(Lexer.words(other.sql("v")));
  }

  /** The statement that makes this view. */
  public String sql(String name) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add("CREATE MATERIALIZED VIEW " + Lexer.tableName(name));
    if (!constraints.isEmpty() || !columns.isEmpty()) {
      lines.add(
          Stream.concat(
                  columns.stream().map(Output::sql), constraints.stream().map(Constraint::sql))
              .collect(joining(",\n ", "(", ")")));
    }
    if (!clusterBy.isEmpty()) {
      lines.add(clusterBy.stream().map(Lexer::name).collect(joining(", ", "CLUSTER BY (", ")")));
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
