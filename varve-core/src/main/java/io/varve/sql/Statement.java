package io.varve.sql;

import io.varve.Column;
import io.varve.Time;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One parsed statement. Queries and expressions in it are still tokens, until tables are known. */
public sealed interface Statement {
  /** What CREATE does if the name is taken. */
  enum IfExists {
    FAIL,
    KEEP,
    REPLACE
  }

  record ColumnDefinition(Column column, boolean required, Optional<String> comment) {}

  /** The clauses that say how a table is stored. */
  record Storage(
      List<String> partitionBy, Optional<String> comment, Map<String, String> properties) {}

  record Assignment(Token column, List<Token> value) {}

  /**
   * Some rows of a table.
   *
   * @param from the table and its alias
   * @param where empty for all rows
   */
  record Target(String name, List<Token> from, List<Token> where) {}

  record Query(List<Token> query) implements Statement {}

  record CreateSchema(String name, IfExists ifExists) implements Statement {}

  record DropSchema(String name, boolean ifExists) implements Statement {}

  /** It has either columns or a query. */
  record CreateTable(
      String name,
      IfExists ifExists,
      List<ColumnDefinition> columns,
      Storage storage,
      List<Token> query)
      implements Statement {}

  record CreateLink(String name, IfExists ifExists, String location) implements Statement {}

  record DropTable(String name, boolean ifExists) implements Statement {}

  record AddColumns(String name, List<ColumnDefinition> columns) implements Statement {}

  record SetProperties(String name, Map<String, String> set, List<String> unset)
      implements Statement {}

  /** Without columns, the query's fill the table's in order, or by name. */
  record Insert(
      String name, boolean overwrite, List<Token> columns, boolean byName, List<Token> query)
      implements Statement {}

  record Update(Target target, List<Assignment> assignments) implements Statement {}

  record Delete(Target target) implements Statement {}

  record CopyInto(String name, String path, List<Map.Entry<Token, String>> options)
      implements Statement {}

  record Optimize(String name) implements Statement {}

  record Vacuum(String name, Optional<Duration> retain) implements Statement {}

  record Describe(String name) implements Statement {}

  record ShowTables(Optional<String> schema) implements Statement {}

  record ShowProperties(String name) implements Statement {}

  /** The query's tokens are those of the definition's text, at their places in the script. */
  record CreateView(String name, IfExists ifExists, ViewDefinition definition, List<Token> query)
      implements Statement {}

  record RefreshView(String name, boolean full) implements Statement {}

  record DropView(String name, boolean ifExists) implements Statement {}

  record ShowViews(Optional<String> schema) implements Statement {}

  record ShowCreateView(String name) implements Statement {}

  /** A statement that writes to a history. */
  sealed interface OnHistory extends Statement {
    String name();
  }

  /** It has paths unless it has a table. */
  record CreateHistory(
      String name,
      IfExists ifExists,
      HistoryClauses clauses,
      List<String> paths,
      List<Map.Entry<Token, String>> options)
      implements OnHistory {}

  record RefreshHistory(String name, Optional<String> through, boolean full) implements OnHistory {}

  record FreezeHistory(String name) implements OnHistory {}

  record ReopenHistory(String name, Time from) implements OnHistory {}

  /** Without PER values, it is for all. */
  record Retract(String name, Time time, List<@Nullable String> per) implements OnHistory {}

  record Erase(String name, String condition, boolean force, boolean purge) implements OnHistory {}

  record SetHistoryOptions(String name, List<Map.Entry<Token, String>> options)
      implements OnHistory {}

  record DropHistory(String name, boolean ifExists) implements Statement {}

  /** Views have batches too. */
  record ShowHistory(String name, What what) implements Statement {
    public enum What {
      DEFINITION,
      SNAPSHOTS,
      BATCHES
    }
  }
}
