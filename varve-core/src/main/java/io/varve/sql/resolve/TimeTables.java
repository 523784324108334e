package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The table functions of histories: {@code as_of} and {@code timeline}. */
final class TimeTables {
  private static final String FROM = "validfrom";
  private static final String TO = "validto";
  private static final String START = "(start)";
  private static final String END = "(end)";

  private record History(String name, Plan rows, HistoryShape shape) {
    /** Its name without the schema, unless another of these has that name too. */
    String prefixAmong(List<History> all) {
      boolean hasNamesake =
          all.stream()
              .anyMatch(
                  other ->
                      !other.name.equalsIgnoreCase(name)
                          && other.bareName().equalsIgnoreCase(bareName()));
      return (hasNamesake ? name.replace('.', '_') : bareName()) + "_";
    }

    private String bareName() {
      return name.substring(name.indexOf('.') + 1);
    }
  }

  private TimeTables() {}

  /** A filter on the time, which a join then takes into its condition beside the key. */
  static Plan asOf(Expression.Call call, Context context) {
    if (call.arguments().size() != 2) {
      throw call.at().error("as_of takes a history and a time", "write as_of(history, time)");
    }
    History history = history(call.arguments().get(0), context);
    Expression node = call.arguments().get(1);
    Stage stage = new Stage(history.rows(), context);
    stage.filter(history.shape().validAt(history.rows().scope(), time(node, context)));
    return stage.plan().project(history.rows().scope().named());
  }

  /** Text and NULL are read as a TIMESTAMP. */
  static Expr time(Expression node, Context context) {
    Expr time = new Expressions(Names.of(context, List.of())).bind(node);
    if (time.type().equals(Type.STRING) || time.type().equals(Type.VOID)) {
      return Functions.coerce(time, Type.TIMESTAMP);
    }
    if (!Types.isTime(time.type())) {
      throw node.at()
          .error(
              "a time must be a DATE, a TIMESTAMP or text, and this is " + time.type(),
              "write it as '2026-01-31 09:00:00'");
    }
    return time;
  }

  private static History history(Expression node, Context context) {
    if (!(node instanceof Expression.Name written)) {
      throw node.at().error("this must be the name of a history", "write the name without quotes");
    }
    TableReference.Table place = new TableReference.Table(written.path());
    String name =
        Errors.at(node.at(), () -> context.tables().resolve(Token.dotted(written.path())));
    Plan rows = NamedTables.bind(place, context).plan();
    HistoryShape shape =
        context
            .tables()
            .history(name)
            .filter(unused -> rows instanceof Plan.Source)
            .orElseThrow(
                () ->
                    node.at()
                        .error(
                            name + " is not a history", "name a history; varve status lists them"));
    return new History(name, rows, shape);
  }

  /**
   * Cuts each key's time wherever a version starts or ends, and joins each history's version to
   * each piece.
   */
  static Plan timeline(Expression.Call call, Context context) {
    List<History> histories =
        call.arguments().stream().map(node -> history(node, context)).toList();
    if (histories.isEmpty()) {
      throw call.at().error("timeline takes one history or more", "write timeline(a, b)");
    }
    List<String> key = histories.get(0).shape().key();
    List<Plan> points = new ArrayList<>();
    for (History history : histories) {
      List<String> own = keyOf(history, key, call.at());
      Plan versions = history.rows().filter(history.shape().isVersion(history.rows().scope()));
      points.add(versions.select(Positions.concat(own, List.of(history.shape().from()))));
      points.add(
          versions
              .filter(versions.ref(history.shape().active()).not())
              .select(Positions.concat(own, List.of(history.shape().to()))));
    }
    Plan all = Plan.union(SetOperations.align(points, call.at()));
    Plan starts =
        new Plan.Aggregate(
            all,
            Positions.concat(
                all.scope().named().subList(0, key.size()), List.of(Positions.last(all).as(START))),
            List.of());
    Plan pieces =
        starts.window(
            key,
            List.of(SortKey.ascending(starts.ref(START))),
            WindowCall.lead(END, starts.ref(START)));
    Scope piece = pieces.scope();
    Map<String, Long> uses =
        histories.stream()
            .flatMap(each -> data(each).stream())
            .collect(
                Collectors.groupingBy(
                    name -> name.toLowerCase(Locale.ROOT), Collectors.counting()));
    List<Named> outputs = new ArrayList<>(piece.named(key));
    List<Expr> present = new ArrayList<>();
    for (History history : histories) {
      Scope version = history.rows().scope().after(pieces);
      List<String> own = keyOf(history, key, call.at());
      Expr sameKey =
          Expr.all(
              IntStream.range(0, key.size())
                  .mapToObj(
                      i ->
                          Functions.call(
                              key.size() == 1 ? "=" : "<=>",
                              List.of(piece.ref(i), version.ref(own.get(i)))))
                  .toList());
      pieces =
          new Plan.Join(
              Plan.Join.Kind.LEFT,
              pieces,
              history.rows(),
              sameKey.and(history.shape().validAt(version, piece.ref(START))));
      present.add(version.ref(history.shape().from()).isNotNull());
      for (String name : data(history)) {
        boolean shared =
            uses.getOrDefault(name.toLowerCase(Locale.ROOT), 0L) > 1
                || name.equalsIgnoreCase(FROM)
                || name.equalsIgnoreCase(TO);
        outputs.add(version.ref(name).as(shared ? history.prefixAmong(histories) + name : name));
      }
    }
    outputs.addAll(List.of(piece.ref(START).as(FROM), piece.ref(END).as(TO)));
    return pieces.filter(Expr.any(present)).project(outputs);
  }

  /** A history's own spelling of the key's columns, in the order of the first history's. */
  private static List<String> keyOf(History history, List<String> key, Token at) {
    List<String> own =
        key.stream()
            .flatMap(name -> history.shape().key().stream().filter(name::equalsIgnoreCase))
            .toList();
    if (own.size() != key.size() || own.size() != history.shape().key().size()) {
      throw at.error(
          "the key of %s is %s, and not %s"
              .formatted(
                  history.name(), String.join(", ", history.shape().key()), String.join(", ", key)),
          "give timeline histories that have the same key");
    }
    return own;
  }

  private static List<String> data(History history) {
    return history.rows().scope().names().stream()
        .filter(
            name -> !history.shape().key().contains(name) && !history.shape().own().contains(name))
        .toList();
  }
}
