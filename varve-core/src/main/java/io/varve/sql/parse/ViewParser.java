package io.varve.sql.parse;

import io.varve.Type;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.sql.syntax.ViewDefinition.Constraint;
import io.varve.sql.syntax.ViewDefinition.Output;
import io.varve.sql.syntax.ViewDefinition.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses a view's definition from its name on, as Spark, Fabric or Databricks writes it. */
final class ViewParser {
  private final StatementCursor in;
  private final TableClauses clauses;
  private final List<Constraint> constraints = new ArrayList<>();
  private final List<Output> columns = new ArrayList<>();

  ViewParser(StatementCursor in) {
    this.in = in;
    clauses = new TableClauses(in);
  }

  Statement plain(IfExists ifExists, boolean temporary) {
    String name = in.tableName();
    List<Token> names = in.sees("(") ? in.list(this::plainColumn) : List.of();
    Optional<String> comment = in.accept("COMMENT") ? Optional.of(in.string()) : Optional.empty();
    in.refuse("leave it out", "TBLPROPERTIES", "WITH SCHEMA", "USING", "DEFAULT COLLATION");
    in.expect("AS");
    List<Token> query = in.query();
    return new Statement.CreatePlainView(
        name, ifExists, temporary, names, comment, in.text(query), SparkSql.query(query));
  }

  private Token plainColumn() {
    in.refuse("put it in a MATERIALIZED VIEW", "CONSTRAINT");
    Token name = in.name();
    in.refuse("comment on the view, or make it a MATERIALIZED VIEW", "COMMENT");
    return name;
  }

  Statement materialized(IfExists ifExists, boolean refreshes) {
    String name = in.tableName();
    Policy policy = Policy.AUTO;
    while (!in.accept("AS")) {
      in.refuse("leave it out, and have a scheduler run varve refresh", "SCHEDULE", "TRIGGER");
      in.refuse("leave it out", "WITH ROW FILTER", "LOCATION", "DEFAULT COLLATION");
      if (in.sees("(")) {
        in.list(
            () -> in.accept("CONSTRAINT") ? constraints.add(constraint()) : columns.add(column()));
      } else if (in.accept("REFRESH POLICY")) {
        policy =
            Stream.of(Policy.INCREMENTAL_STRICT, Policy.INCREMENTAL, Policy.AUTO, Policy.FULL)
                .filter(each -> in.accept(each.sql()))
                .findFirst()
                .orElseThrow(() -> in.expected("AUTO, INCREMENTAL [STRICT] or FULL"));
      } else if (!clauses.readClause()) {
        throw in.expected("AS and a query");
      }
    }
    List<Token> query = in.query();
    Statement.Storage storage = clauses.storage();
    return new Statement.CreateView(
        name,
        ifExists,
        refreshes,
        new ViewDefinition(
            in.text(query),
            constraints,
            storage.partitionBy(),
            storage.comment().orElse(null),
            storage.properties(),
            policy,
            storage.clusterBy(),
            columns),
        query);
  }

  private Output column() {
    in.refuse("leave it out", "PRIMARY KEY", "FOREIGN KEY");
    String name = in.name().value();
    Type type = Stream.of(",", ")", "COMMENT", "NOT NULL").anyMatch(in::sees) ? null : in.type();
    if (in.accept("NOT NULL")) {
      constraints.add(
          new Constraint(
              name + "_not_null", Lexer.name(name) + " IS NOT NULL", false, false, false));
    }
    String comment = in.accept("COMMENT") ? in.string() : null;
    in.refuse("leave it out", "PRIMARY KEY", "GENERATED", "MASK", "DEFAULT");
    return new Output(name, type, comment);
  }

  /** Without an action, a CHECK fails the refresh and an EXPECT only warns. */
  private Constraint constraint() {
    Token name = in.name();
    if (constraints.stream().anyMatch(each -> each.name().equalsIgnoreCase(name.value()))) {
      throw name.error("there are two constraints named " + name.value(), "rename one of them");
    }
    in.refuse("leave it out", "PRIMARY KEY", "FOREIGN KEY");
    boolean expects = in.accept("EXPECT");
    boolean unique = !expects && in.accept("UNIQUE");
    in.expect(expects || unique ? "(" : "CHECK (");
    String condition = in.text(in.until(unique ? "a column" : "a condition"));
    in.expect(")");
    boolean drops = in.accept("ON MISMATCH DROP") || in.accept("ON VIOLATION DROP ROW");
    if (drops && unique) {
      throw name.error(
          "UNIQUE cannot tell which of two rows to drop",
          "choose one in the query, with QUALIFY row_number() OVER (…) = 1");
    }
    boolean fails =
        !drops && (in.accept("ON MISMATCH FAIL") || in.accept("ON VIOLATION FAIL UPDATE"));
    return new Constraint(
        name.value(),
        condition,
        drops,
        !drops && !fails && (in.accept("ON MISMATCH WARN") || expects),
        unique);
  }
}
