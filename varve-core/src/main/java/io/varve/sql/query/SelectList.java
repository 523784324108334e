package io.varve.sql.query;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Expands stars and names the outputs. An item may use the aliases before it. */
final class SelectList {
  private SelectList() {}

  static List<Named> bind(SqlSelect select, Names names) {
    Transcript text = names.context().text();
    List<String> texts = text.itemTexts(select);
    List<Named> outputs = new ArrayList<>();
    List<Named> aliases = new ArrayList<>();
    for (int i = 0; i < select.getSelectList().size(); i++) {
      SqlNode item = select.getSelectList().get(i);
      Names visible = names.withAliases(aliases, column -> true);
      if (item.getKind() == SqlKind.AS) {
        SqlCall as = (SqlCall) item;
        List<Token> given =
            text.mark(as.operand(1)) instanceof Mark.NameList list
                ? list.names().stream().map(path -> path.get(0)).toList()
                : text.path(as.operand(1));
        List<Named> columns = Queries.rename(item(as.operand(0), "", visible), given);
        aliases.addAll(columns);
        outputs.addAll(columns);
      } else {
        outputs.addAll(item(item, texts.get(i), visible));
      }
    }
    if (outputs.isEmpty()) {
      throw text.token(select)
          .error("this SELECT has no columns", "select at least one, or add a FROM clause");
    }
    return outputs;
  }

  private static List<Named> item(SqlNode item, String written, Names names) {
    Transcript text = names.context().text();
    if (item instanceof SqlIdentifier star && star.isStar()) {
      return star(star, names);
    } else if (item instanceof SqlCall call
        && TableFunctions.GENERATORS.contains(Calls.function(call, text))) {
      return TableFunctions.generated(call, names);
    }
    return List.of(new Expressions(names).bind(item).as(name(item, text).orElse(written)));
  }

  /** The name that a column or a field passes on, as Spark's does through a cast too. */
  static Optional<String> name(SqlNode item, Transcript text) {
    if (item instanceof SqlIdentifier) {
      return text.path(item).stream().map(Token::value).reduce((first, second) -> second);

    } else if (item instanceof SqlCall call
        && call.operandCount() == 2
        && call.operand(1) != null) {
      Mark mark = text.mark(call.operand(1));
      if (mark instanceof Mark.Field field) {
        return Optional.of(field.name());
      } else if (mark instanceof Mark.TypeName) {
        return name(call.operand(0), text);
      }
    }
    return Optional.empty();
  }

  static List<Named> star(SqlIdentifier star, Names names) {
    Transcript text = names.context().text();
    List<Token> table = text.path(star);
    List<Named> columns =
        new ArrayList<>(
            names.fields().stream()
                .filter(field -> table.isEmpty() ? !field.hidden() : field.isIn(table))
                .map(field -> field.value().as(field.name()))
                .toList());
    if (columns.isEmpty() && !table.isEmpty()) {
      Expr value = names.find(table).orElse(Expr.of(false));
      if (!(value.type() instanceof Type.Struct struct)) {
        throw Errors.unknown(
            table.get(0),
            "table or struct",
            Names.spelled(table),
            names.fields().stream().flatMap(field -> field.qualifier().stream()).toList(),
            "name one of the FROM clause");
      }
      struct
          .fields()
          .forEach(field -> columns.add(Functions.field(value, field.name()).as(field.name())));
    }
    if (text.mark(star) instanceof Mark.NameList except) {
      List<String> known = columns.stream().map(Named::name).toList();
      for (List<Token> path : except.names()) {
        boolean removed =
            path.size() == 1
                ? columns.removeIf(column -> column.name().equalsIgnoreCase(path.get(0).value()))
                : columns.removeIf(column -> column.value().equals(names.resolve(path)));
        if (!removed) {
          throw Errors.unknown(
              path.get(0),
              "column to leave out called",
              Names.spelled(path),
              known,
              "name a whole column of the star, once");
        }
      }
    }
    return columns;
  }
}
