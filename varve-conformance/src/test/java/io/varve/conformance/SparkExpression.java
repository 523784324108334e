package io.varve.conformance;

import io.varve.Column;
import io.varve.Type;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An expression as Spark's own parser and analyzer resolve it, evaluated a row at a time. That
 * takes milliseconds where a job takes seconds, and one row's error does not hide the other rows.
 */
record SparkExpression(Expression bound) {
  private static final SparkSession SESSION = Spark.session().newSession();

  static {
    // Otherwise only the optimizer could make nullif runnable.
    SESSION.conf().set("spark.sql.alwaysInlineCommonExpr", true);
  }

  /** Over columns named c0, c1 and so on. */
  static SparkExpression of(String sql, List<DataType> columns) throws ParseException {
    StructType schema = new StructType();
    for (DataType column : columns) {
      schema = schema.add("c" + schema.size(), column);
    }
    SparkSession.setActiveSession(SESSION);
    try {
      LocalRelation input =
          new LocalRelation(
              CollectionConverters.asScala(
                      List.<Attribute>copyOf(
                          CollectionConverters.asJava(DataTypeUtils.toAttributes(schema))))
                  .toSeq(),
              CollectionConverters.asScala(List.<InternalRow>of()).toSeq(),
              false,
              Option.empty());
      NamedExpression parsed =
          new UnresolvedAlias(
              SESSION.sessionState().sqlParser().parseExpression(sql), Option.empty());
      Project query = new Project(CollectionConverters.asScala(List.of(parsed)).toSeq(), input);
      Project resolved =
          (Project)
              ReplaceExpressions.apply(
                  SESSION
                      .sessionState()
                      .analyzer()
                      .executeAndCheck(query, new QueryPlanningTracker(Option.empty())));
      Seq<Attribute> attributes = input.output();
      return new SparkExpression(
          BindReferences.bindReference(
              (Expression) resolved.projectList().head(),
              package$.MODULE$.AttributeSeq(attributes),
              false));
    } finally {
      SparkSession.setActiveSession(Spark.session());
    }
  }

  Type type() {
    return type(bound.dataType());
  }

  /** Takes and gives Spark's internal values. */
  Object evaluate(Object... row) {
    return InternalRow.copyValue(
        bound.freshCopyIfContainsStatefulExpression().eval(new GenericInternalRow(row)));
  }

  static Object toJava(Object internal, DataType type) {
    return Spark.value(CatalystTypeConverters.convertToScala(internal, type), type(type));
  }

  static Type type(DataType type) {
    if (type instanceof ArrayType array) {
      return new Type.ArrayOf(type(array.elementType()));
    } else if (type instanceof MapType map) {
      return new Type.MapOf(type(map.keyType()), type(map.valueType()));
    } else if (type instanceof StructType struct) {
      return new Type.Struct(
          Stream.of(struct.fields()).map(f -> new Column(f.name(), type(f.dataType()))).toList());
    }
    return type instanceof NullType ? Type.VOID : Type.parse(type.sql());
  }
}
