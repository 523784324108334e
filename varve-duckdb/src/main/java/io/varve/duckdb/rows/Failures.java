package io.varve.duckdb.rows;

import io.varve.Problem;
import io.varve.VarveException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Tells from DuckDB's class of error who has to act. */
public final class Failures {
  private static final Pattern ERROR = Pattern.compile("([A-Za-z][A-Za-z ]*) Error: (.*)");

  private Failures() {}

  public static VarveException of(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    // The driver may wrap the error that matters, which then comes last.
    var error = ERROR.matcher(message).results().reduce((first, last) -> last);
    if (error.isEmpty()) {
      return VarveException.bug("DuckDB failed: " + message, failure);
    }
    // A callback's refusal comes with the name of its class.
    String fact = error.get().group(2).replaceFirst("^java\\.lang\\.\\w+Exception: ", "");
    return switch (error.get().group(1)) {
      case "Conversion", "Out of Range", "Invalid Input", "Invalid" ->
          failed(VarveException.Kind.DATA, fact, "correct the data, and run again", failure);
      case "Out of Memory" ->
          failed(
              VarveException.Kind.RETRY,
              "out of memory: " + fact,
              "raise --memory-limit, or make room in the temporary folder",
              failure);
      case "INTERRUPT" -> VarveException.retry("the statement was cancelled", failure);
      case "IO", "Permission" -> VarveException.retry(fact, failure);
      default -> VarveException.bug("DuckDB failed: " + message, failure);
    };
  }

  private static VarveException failed(
      VarveException.Kind kind, String fact, String next, SQLException cause) {
    return new VarveException(kind, List.of(new Problem(fact, next)), cause);
  }
}
