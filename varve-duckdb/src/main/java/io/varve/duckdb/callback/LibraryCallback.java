package io.varve.duckdb.callback;

import io.varve.Type;
import io.varve.duckdb.syntax.Quoting;
import io.varve.function.Functions;
import io.varve.function.value.Invocation;
import io.varve.plan.Expr;
import io.varve.plan.LibraryFunction;
import io.varve.plan.Types;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB call the Java implementation of a {@link LibraryFunction}. Values cross as {@link
 * Wire} text.
 */
public final class LibraryCallback {
  private LibraryCallback() {}

  private record Signature(LibraryFunction function, List<Type> operands, Type result) {
    /** Of the text {@code name STRUCT<r: result, o: operand, …>}. */
    static Signature parse(String text) {
      String[] halves = text.split(" ", 2);
      List<Type> types = Types.parts(Type.parse(halves[1]));
      return new Signature(
          new LibraryFunction(halves[0]), types.subList(1, types.size()), types.get(0));
    }
  }

  public static String sql(LibraryFunction function, Expr.Call call, List<String> operands) {
    StringJoiner signature =
        new StringJoiner(", o: ", function.name() + " STRUCT<r: ", ">").add(call.type().toString());
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < operands.size(); i++) {
      Type type = call.operands().get(i).type();
      signature.add(type.toString());
      // DuckDB would not call a function with an operand that is the constant NULL.
      values
          .append(", coalesce('=' || ")
          .append(Wire.toText(operands.get(i), type))
          .append(", '')");
    }
    return Wire.fromText(
        "varve_library(" + Quoting.text(signature.toString()) + values + ")", call.type());
  }

  static void register(Connection database) throws SQLException {
    try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
        DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function
          .withName("varve_library")
          .withParameter(text)
          .withVarArgs(text)
          .withReturnType(text)
          .withVectorizedFunction(LibraryCallback::applyToAll)
          .register(database);
    }
  }

  private static void applyToAll(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    String[] results = new String[(int) input.rowCount()];
    if (results.length == 0) {
      return;
    }
    Signature call = Signature.parse(input.vector(0).getString(0));
    for (int row = 0; row < results.length; row++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Type type : call.operands()) {
        String text = input.vector(values.size() + 1L).getString(row);
        values.add(text.isEmpty() ? null : Wire.read(text.substring(1), type));
      }
      Object result =
          Functions.evaluate(
              call.function(), new Invocation(call.operands(), call.result(), values));
      if (result != null) {
        results[row] = Wire.write(result, call.result());
      }
    }
    output.setStrings(0, results);
  }
}
