package io.varve.sql.query;

import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds the tables, subqueries and table functions that a query reads. */
final class FromClause {
  private FromClause() {}

  static Relation bind(SqlNode from, Context context) {
    return from instanceof SqlJoin join
        ? Joins.bind(join, context)
        : CharPadding.traced(single(from, context), context.tables());
  }

  private static Relation single(SqlNode from, Context context) {
    if (from instanceof SqlIdentifier name) {
      return table(name, context);
    }
    return switch (from.getKind()) {
      case AS -> aliased((SqlCall) from, context);
      case LATERAL -> bind(((SqlCall) from).operand(0), context);
      case COLLECTION_TABLE ->
          Relation.of(TableFunctions.bind(((SqlCall) from).operand(0), context), List.of());
      default -> Relation.of(Queries.bind(from, context), List.of());
    };
  }

  /** Whether it may read the tables to its left. */
  static boolean isLateral(SqlNode from) {
    return from.getKind() == SqlKind.AS
        ? isLateral(((SqlCall) from).operand(0))
        : from.getKind() == SqlKind.LATERAL || from.getKind() == SqlKind.COLLECTION_TABLE;
  }

  private static Relation aliased(SqlCall as, Context context) {
    Relation inner = bind(as.operand(0), context);
    List<Token> names = as.getOperandList().stream().skip(1).map(context.text()::name).toList();
    List<Named> columns =
        names.size() == 1
            ? inner.visible()
            : Queries.rename(inner.visible(), names.subList(1, names.size()));
    return new Relation(inner.plan(), Relation.fields(columns, List.of(names.get(0).value())));
  }

  private static Relation table(SqlIdentifier identifier, Context context) {
    List<Token> path = context.text().path(identifier);
    String name = Names.spelled(path);
    List<String> qualifier = path.stream().map(Token::value).toList();
    OptionalLong version =
        context.text().mark(identifier) instanceof Mark.Version asOf
            ? OptionalLong.of(asOf.number())
            : OptionalLong.empty();
    Plan named = context.named().get(name.toLowerCase(Locale.ROOT));
    if (named != null && version.isPresent()) {
      throw path.get(0)
          .error(
              name + " is a query of WITH, which has no versions",
              "put VERSION AS OF on its tables");
    } else if (named != null) {
      return Relation.of(named, qualifier);
    }
    Plan.Source source =
        Errors.at(path.get(0), () -> context.tables().find(name, version))
            .orElseThrow(
                () ->
                    Errors.unknown(
                        path.get(0),
                        "table",
                        name,
                        Positions.concat(
                            context.tables().names(), List.copyOf(context.named().keySet())),
                        "SHOW TABLES lists those that there are"));
    return Relation.of(source, qualifier);
  }
}
