package io.varve.duckdb.callback;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** The JDK's functions of doubles, which Spark uses. The C library's differ in the last digit. */
public enum MathCallback {
  CBRT,
  POWER,
  EXP,
  LN,
  LOG10,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  ATAN2;

  private static final List<MathCallback> ALL = List.of(values());

  /** The SQL of a call with one operand or two. */
  public String sql(List<String> operands) {
    return "varve_math(%s /* %s */, %s, %s)"
        .formatted(
            ALL.indexOf(this), this, operands.get(0), operands.size() > 1 ? operands.get(1) : "0");
  }

  private double apply(double x, double y) {
    return switch (this) {
      case CBRT -> Math.cbrt(x);
      case POWER -> StrictMath.pow(x, y);
      case EXP -> StrictMath.exp(x);
      case LN -> StrictMath.log(x);
      case LOG10 -> StrictMath.log10(x);
      case SIN -> Math.sin(x);
      case COS -> Math.cos(x);
      case TAN -> Math.tan(x);
      case ASIN -> Math.asin(x);
      case ACOS -> Math.acos(x);
      case ATAN -> Math.atan(x);
      // Adding 0.0 turns −0.0 into it.
      case ATAN2 -> Math.atan2(x + 0.0, y + 0.0);
    };
  }

  static void register(Connection database) throws SQLException {
    try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function
          .withName("varve_math")
          .withParameters(
              DuckDBColumnType.INTEGER, DuckDBColumnType.DOUBLE, DuckDBColumnType.DOUBLE)
          .withReturnType(DuckDBColumnType.DOUBLE)
          .withVectorizedFunction(MathCallback::applyToAll)
          .register(database);
    }
  }

  private static void applyToAll(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    DuckDBReadableVector x = input.vector(1);
    DuckDBReadableVector y = input.vector(2);
    for (long row = 0; row < input.rowCount(); row++) {
      if (x.isNull(row) || y.isNull(row)) {
        output.setNull(row);
      } else {
        output.setDouble(
            row, ALL.get(input.vector(0).getInt(row)).apply(x.getDouble(row), y.getDouble(row)));
      }
    }
  }
}
