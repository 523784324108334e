package io.varve.spark.function;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.function.value.Invocation;
import io.varve.plan.LibraryFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.api.java.UDF4;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** The few functions that Spark lacks. */
public final class JavaFunctions {
  /** Refuses the data with a message. Spark 3.5's raise_error cannot be told from a bug. */
  static final String FAIL = "varve_fail";

  /** The 16 hex digits of a double. */
  static final String BITS = "varve_bits";

  /** An operator, two decimals and a scale give the result's digits. */
  static final String DECIMAL = "varve_decimal";

  /** The name of one of Varve's own {@link LibraryFunction}s, and an array of its operands. */
  static final String OWN = "varve_own";

  private JavaFunctions() {}

  public static void register(SparkSession spark) {
    spark
        .udf()
        .register(
            OWN,
            (UDF2<String, Seq<String>, @Nullable Object>) JavaFunctions::own,
            DataTypes.StringType);
    spark.udf().register(FAIL, (UDF1<String, Object>) JavaFunctions::fail, DataTypes.NullType);
    spark
        .udf()
        .register(BITS, (UDF1<Double, @Nullable String>) JavaFunctions::bits, DataTypes.StringType);
    spark
        .udf()
        .register(
            DECIMAL,
            (UDF4<String, BigDecimal, BigDecimal, Integer, @Nullable String>)
                JavaFunctions::decimal,
            DataTypes.StringType);
  }

  private static @Nullable Object own(String name, Seq<String> operands) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      values.add(operands.apply(i));
    }
    try {
      return Functions.evaluate(
          new LibraryFunction(name),
          new Invocation(Collections.nCopies(values.size(), Type.STRING), Type.STRING, values));
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private static Object fail(@Nullable String message) {
    throw refusal(String.valueOf(message));
  }

  private static VarveException refusal(String fact) {
    return VarveException.data(fact, "correct the data, and run again");
  }

  private static @Nullable String bits(@Nullable Double value) {
    return value == null ? null : HexFormat.of().toHexDigits(Double.doubleToLongBits(value));
  }

  private static @Nullable String decimal(
      String operator, @Nullable BigDecimal a, @Nullable BigDecimal b, int scale) {
    if (a == null || b == null) {
      return null;
    } else if (operator.equals("/") && b.signum() == 0) {
      throw refusal("division by zero; try_divide would give NULL");
    }
    BigDecimal value =
        switch (operator) {
          case "+" -> a.add(b);
          case "-" -> a.subtract(b);
          case "*" -> a.multiply(b);
          default -> a.divide(b, scale, RoundingMode.HALF_UP);
        };
    return value.setScale(scale, RoundingMode.HALF_UP).toPlainString();
  }
}
