package io.varve.plan;

import static io.varve.plan.Positions.concat;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A bag of rows, as a tree of operators. Columns are addressed by position; their names serve those
 * who build plans and read results. A node used twice is the same object.
 */
public sealed interface Plan {
  List<Column> columns();

  Tag tag();

  /** One for each operator. Switch on it without a default, so that a new one breaks the build. */
  enum Tag {
    SOURCE,
    SCAN,
    MATERIALIZED,
    PLACEHOLDER,
    VALUES,
    PREVIOUS,
    FILTER,
    PROJECT,
    JOIN,
    DIFFERENCES,
    AGGREGATE,
    WINDOW,
    UNION,
    REPEAT,
    EXPLODE,
    RECURSIVE,
    SORT
  }

  /** An operator without inputs. */
  sealed interface Leaf extends Plan {}

  /**
   * A table of the lake. It is replaced by a scan of one version, or of a change, before a plan
   * reaches an engine.
   *
   * @param name in lower case
   * @param version the one that the query asks for, if it does
   */
  record Source(String name, OptionalLong version, List<Column> columns) implements Leaf {
    @Override
    public Tag tag() {
      return Tag.SOURCE;
    }
  }

  /**
   * Parquet files.
   *
   * @param stored cast to their type; NULL in a file that lacks them, as is a struct's missing
   *     field
   * @param fields where each stored column and each field of a struct is found; see {@link #byId}
   * @param constants the same for all rows of a file, such as partition values
   * @param positions whether a last column, {@link #POSITION}, has each row's index in its file
   */
  record Scan(
      List<ScanFile> files,
      List<Column> stored,
      List<ParquetField> fields,
      List<Column> constants,
      boolean positions)
      implements Leaf {
    public static final Column POSITION = new Column("(position)", Type.BIGINT);

    public Scan {
      files = List.copyOf(files);
      stored = List.copyOf(stored);
      fields = List.copyOf(fields);
      constants = List.copyOf(constants);
    }

    /** Of columns that are stored under their own names. */
    public Scan(
        List<ScanFile> files, List<Column> stored, List<Column> constants, boolean positions) {
      this(files, stored, ParquetField.of(stored), constants, positions);
    }

    /** Whether fields are found by their ids, as they are if every column has one, or by name. */
    public boolean byId() {
      return !fields.isEmpty() && fields.stream().allMatch(field -> field.id().isPresent());
    }

    /** Every row of these files. */
    public static Scan of(List<Location> files, List<Column> stored) {
      return new Scan(files.stream().map(ScanFile::whole).toList(), stored, List.of(), false);
    }

    @Override
    public List<Column> columns() {
      return concat(concat(stored, constants), positions ? List.of(POSITION) : List.of());
    }

    @Override
    public Tag tag() {
      return Tag.SCAN;
    }
  }

  /** Rows that a session has evaluated once and holds until it releases them or closes. */
  record Materialized(String name, List<Column> columns, long rows) implements Leaf {
    @Override
    public Tag tag() {
      return Tag.MATERIALIZED;
    }
  }

  /** The rows of an earlier step. They replace it before the plan is run. */
  record Placeholder(String name, List<Column> columns) implements Leaf {
    @Override
    public Tag tag() {
      return Tag.PLACEHOLDER;
    }
  }

  /** Rows written out in the plan. */
  record Values(List<Column> columns, List<List<Expr.Literal>> rows) implements Leaf {
    public static Values of(List<Column> columns, List<Row> rows) {
      IntFunction<Type> type = i -> columns.get(i).type();
      return new Values(
          columns,
          rows.stream()
              .map(
                  row ->
                      IntStream.range(0, columns.size())
                          .mapToObj(i -> new Expr.Literal(row.get(i), type.apply(i)))
                          .toList())
              .toList());
    }

    @Override
    public Tag tag() {
      return Tag.VALUES;
    }
  }

  record Filter(Plan input, Expr condition) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }

    @Override
    public Tag tag() {
      return Tag.FILTER;
    }
  }

  record Project(Plan input, List<Named> outputs) implements Plan {
    public Project {
      outputs = List.copyOf(outputs);
    }

    @Override
    public List<Column> columns() {
      return outputs.stream().map(Named::column).toList();
    }

    @Override
    public Tag tag() {
      return Tag.PROJECT;
    }
  }

  /** The left columns and then, unless it is a semi or anti join, the right ones. */
  record Join(Kind kind, Plan left, Plan right, Expr on) implements Plan {
    public enum Kind {
      INNER,
      LEFT,
      FULL,
      SEMI,
      ANTI
    }

    @Override
    public List<Column> columns() {
      List<Column> columns = new ArrayList<>();
      addColumnsTo(columns);
      return Collections.unmodifiableList(columns);
    }

    /** A chain of joins fills one list, rather than copy it at each join. */
    private void addColumnsTo(List<Column> columns) {
      if (left instanceof Join join) {
        join.addColumnsTo(columns);
      } else {
        columns.addAll(left.columns());
      }
      columns.addAll(
          switch (kind) {
            case INNER, LEFT, FULL -> right.columns();
            case SEMI, ANTI -> List.of();
          });
    }

    @Override
    public Tag tag() {
      return Tag.JOIN;
    }
  }

  /**
   * {@code left ⟗ right} on a key, less the pairs that are identical in all the left's columns. Its
   * columns are the left's, {@link #PRESENT}, the right's, and {@link #PRESENT} again.
   *
   * @param right has the left's columns, and perhaps more after them
   * @param keys how many of the first columns are the key. NULL matches NULL, but a key of one
   *     column must have none
   */
  record Differences(Plan left, Plan right, int keys) implements Plan {
    /** TRUE, or NULL where that side has no row with the key. */
    public static final String PRESENT = "(present)";

    public Differences {
      List<Column> compared = left.columns();
      if (!right.columns().stream().limit(compared.size()).toList().equals(compared)) {
        throw new IllegalArgumentException(
            "the differences of " + compared + " and " + right.columns());
      }
    }

    @Override
    public List<Column> columns() {
      return concat(marked(left).columns(), marked(right).columns());
    }

    public Scope leftScope() {
      return marked(left).scope();
    }

    public Scope rightScope() {
      return marked(right).scope().after(marked(left));
    }

    /** Whether a key is on just one side, or differs in one of these columns. */
    public Expr differsIn(List<String> names) {
      Scope l = leftScope();
      Scope r = rightScope();
      Expr same =
          Expr.all(names.stream().map(name -> l.ref(name).identicalTo(r.ref(name))).toList());
      return Expr.all(List.of(l.ref(PRESENT).isNotNull(), r.ref(PRESENT).isNotNull(), same)).not();
    }

    /** The rows of this among those of the join. */
    public Plan among(Plan pairs) {
      return pairs.filter(differsIn(left.scope().names().stream().skip(keys).toList()));
    }

    /** The same in standard operators. */
    public Plan asJoin() {
      List<String> key = left.scope().names().subList(0, keys);
      String first = key.get(0);
      // Engines join faster on plain equality.
      return among(
          key.size() == 1 && !Types.isNested(left.ref(first).type())
              ? marked(left)
                  .join(Join.Kind.FULL, marked(right), (l, r) -> l.ref(first).equalTo(r.ref(first)))
              : marked(left).joinMatching(Join.Kind.FULL, marked(right), key));
    }

    private static Plan marked(Plan side) {
      return side.extend(Expr.of(true).as(PRESENT));
    }

    @Override
    public Tag tag() {
      return Tag.DIFFERENCES;
    }
  }

  /** One row per group: the keys, then the aggregates. Without keys, always one row. */
  record Aggregate(Plan input, List<Named> keys, List<Aggregation> aggregates) implements Plan {
    @Override
    public List<Column> columns() {
      return concat(
          keys.stream().map(Named::column).toList(),
          aggregates.stream().map(call -> new Column(call.name(), call.type())).toList());
    }

    @Override
    public Tag tag() {
      return Tag.AGGREGATE;
    }
  }

  /** The input's columns, then one for each call. */
  record Window(Plan input, List<Expr> partition, List<SortKey> order, List<WindowCall> calls)
      implements Plan {
    @Override
    public List<Column> columns() {
      return concat(
          input.columns(),
          calls.stream().map(call -> new Column(call.name(), call.type())).toList());
    }

    @Override
    public Tag tag() {
      return Tag.WINDOW;
    }
  }

  /** UNION ALL of inputs that have the same types. */
  record Union(List<Plan> inputs) implements Plan {
    public Union {
      inputs = List.copyOf(inputs);
      for (Plan input : inputs) {
        if (!input.types().equals(inputs.get(0).types())) {
          throw new IllegalArgumentException(
              "a union of " + inputs.get(0).columns() + " and " + input.columns());
        }
      }
    }

    @Override
    public List<Column> columns() {
      return inputs.get(0).columns();
    }

    @Override
    public Tag tag() {
      return Tag.UNION;
    }
  }

  /** Each row as many times as the expression says; not at all for less than 1. */
  record Repeat(Plan input, Expr times) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }

    @Override
    public Tag tag() {
      return Tag.REPEAT;
    }
  }

  /**
   * Each row once for every element of an array or entry of a map: the input's columns, then {@code
   * pos} from 0, then {@code col}, or {@code key} and {@code value}.
   *
   * @param outer whether a row whose collection is empty or NULL stays, with NULLs
   */
  record Explode(Plan input, Expr collection, boolean outer) implements Plan {
    @Override
    public List<Column> columns() {
      Column position = new Column("pos", Type.INT);
      return concat(
          input.columns(),
          collection.type() instanceof Type.MapOf map
              ? List.of(position, new Column("key", map.key()), new Column("value", map.value()))
              : List.of(position, new Column("col", ((Type.ArrayOf) collection.type()).element())));
    }

    @Override
    public Tag tag() {
      return Tag.EXPLODE;
    }
  }

  /**
   * {@code seed + step(seed) + step(step(seed)) + …}, until a round has no rows. The step reads the
   * round before it as the {@link Previous} of the same name.
   */
  record Recursive(String name, Plan seed, Plan step) implements Plan {
    @Override
    public List<Column> columns() {
      return seed.columns();
    }

    @Override
    public Tag tag() {
      return Tag.RECURSIVE;
    }
  }

  /** The last round of the enclosing {@link Recursive} of this name. */
  record Previous(String name, List<Column> columns) implements Leaf {
    @Override
    public Tag tag() {
      return Tag.PREVIOUS;
    }
  }

  /** The first rows in an order. The order itself lasts to the root through projections only. */
  record Sort(Plan input, List<SortKey> order, long offset, OptionalLong limit) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }

    @Override
    public Tag tag() {
      return Tag.SORT;
    }
  }

  static Plan empty(List<Column> columns) {
    return new Values(columns, List.of());
  }

  static Plan union(List<? extends Plan> inputs) {
    return inputs.size() == 1 ? inputs.get(0) : new Union(List.copyOf(inputs));
  }

  /** This plan's columns, as an expression over it refers to them. */
  default Scope scope() {
    return new Scope(columns(), 0);
  }

  default Expr.Ref ref(String name) {
    return scope().ref(name);
  }

  default Plan filter(Expr condition) {
    return condition.equals(Expr.of(true)) ? this : new Filter(this, condition);
  }

  default Plan project(List<Named> outputs) {
    return new Project(this, outputs);
  }

  /** Just the named columns, in this order. */
  default Plan select(List<String> names) {
    return project(scope().named(names));
  }

  /** Every column, and then these. */
  default Plan extend(Named... more) {
    return project(concat(scope().named(), List.of(more)));
  }

  /** These columns: each found by name and cast, or NULL if there is none. */
  default Plan conformTo(List<Column> wanted) {
    Scope scope = scope();
    List<Named> outputs = new ArrayList<>();
    for (Column column : wanted) {
      Expr value = scope.has(column.name()) ? scope.ref(column.name()) : Expr.nullOf(column.type());
      outputs.add(value.castTo(column.type()).as(column.name()));
    }
    return wanted.equals(columns()) ? this : project(outputs);
  }

  /** A join whose condition is made from the left and the right columns. */
  default Plan join(Join.Kind kind, Plan right, BiFunction<Scope, Scope, Expr> on) {
    return new Join(kind, this, right, on.apply(scope(), right.scope().after(this)));
  }

  /** A join on columns of the same names, in which NULL matches NULL. */
  default Plan joinMatching(Join.Kind kind, Plan right, List<String> names) {
    return join(
        kind,
        right,
        (l, r) -> Expr.all(names.stream().map(name -> l.ref(name).matches(r.ref(name))).toList()));
  }

  default Plan groupBy(List<String> keys, Aggregation... aggregates) {
    return new Aggregate(this, scope().named(keys), List.of(aggregates));
  }

  default Plan window(List<String> partition, List<SortKey> order, WindowCall... calls) {
    return new Window(this, scope().refs(partition), order, List.of(calls));
  }

  /** Ascending by the named columns. */
  default Plan sortBy(List<String> names) {
    List<SortKey> order = scope().refs(names).stream().map(SortKey::ascending).toList();
    return new Sort(this, order, 0, OptionalLong.empty());
  }

  /** The first rows if this is a sort, else any. */
  default Plan limit(long rows) {
    return this instanceof Sort sort && sort.limit().isEmpty()
        ? new Sort(sort.input(), sort.order(), sort.offset(), OptionalLong.of(rows))
        : new Sort(this, List.of(), 0, OptionalLong.of(rows));
  }

  default List<Type> types() {
    return columns().stream().map(Column::type).toList();
  }
}
