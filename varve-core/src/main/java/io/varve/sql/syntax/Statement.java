package io.varve.sql.syntax;

import io.varve.Column;
import io.varve.Time;
import io.varve.Type;
import io.varve.sql.lex.Token;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One parsed statement. */
public sealed interface Statement {
  /** The schema of the tables that lie in the lake's own folder. */
  String ROOT_SCHEMA = "default";

  <R> R accept(Visitor<R> visitor);

  /** Has a method for each statement, so that a new one does not compile until it is handled. */
  interface Visitor<R> {
    R visit(QueryStatement statement);

    R visit(CreateSchema statement);

    R visit(DropSchema statement);

    R visit(CreateTable statement);

    R visit(CreateFileTable statement);

    R visit(CreateLink statement);

    R visit(DropTable statement);

    R visit(AddColumns statement);

    R visit(SetProperties statement);

    R visit(Insert statement);

    R visit(Update statement);

    R visit(Delete statement);

    R visit(CopyInto statement);

    R visit(Optimize statement);

    R visit(Vacuum statement);

    R visit(Describe statement);

    R visit(ShowTables statement);

    R visit(ShowProperties statement);

    R visit(CreateView statement);

    R visit(RefreshView statement);

    R visit(DropView statement);

    R visit(ShowViews statement);

    R visit(ShowCreateView statement);

    R visit(CreateHistory statement);

    R visit(RefreshHistory statement);

    R visit(FreezeHistory statement);

    R visit(ReopenHistory statement);

    R visit(Retract statement);

    R visit(Erase statement);

    R visit(SetHistoryOptions statement);

    R visit(DropHistory statement);

    R visit(ShowHistory statement);

    R visit(Merge statement);

    R visit(ReplaceWhere statement);

    R visit(CreatePlainView statement);

    R visit(DropPlainView statement);

    R visit(ShowPlainViews statement);

    R visit(ShowSchemas statement);

    R visit(Rename statement);

    R visit(RenameColumn statement);

    R visit(DropColumns statement);

    R visit(ChangeType statement);

    R visit(ChangeNullability statement);

    R visit(Comment statement);

    R visit(ClusterBy statement);

    R visit(Restore statement);

    R visit(DescribeHistory statement);

    R visit(AlterHistoryColumn statement);
  }

  /** What CREATE does if the name is taken. */
  enum IfExists {
    FAIL,
    KEEP,
    REPLACE
  }

  record ColumnDefinition(Column column, boolean required, Optional<String> comment) {}

  /** The clauses that say how a table is stored. */
  record Storage(
      List<String> partitionBy,
      List<String> clusterBy,
      Optional<String> comment,
      Map<String, String> properties) {
    public static final Storage DEFAULT =
        new Storage(List.of(), List.of(), Optional.empty(), Map.of());
  }

  record Assignment(Token column, Expression value) {}

  /**
   * Some rows of a table.
   *
   * @param table with its alias
   * @param where empty for all rows
   */
  record Target(String name, TableReference table, Optional<Expression> where) {}

  record QueryStatement(Query query) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateSchema(String name, IfExists ifExists, Optional<String> comment)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropSchema(String name, boolean ifExists, boolean cascade) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** It has either columns or a query. */
  record CreateTable(
      String name,
      IfExists ifExists,
      List<ColumnDefinition> columns,
      Storage storage,
      Optional<Query> query)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateLink(String name, IfExists ifExists, String location) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropTable(String name, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record AddColumns(String name, List<ColumnDefinition> columns) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record SetProperties(String name, Map<String, String> set, List<String> unset)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Without columns, the query's fill the table's in order, or by name. */
  record Insert(String name, boolean overwrite, List<Token> columns, boolean byName, Query query)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Update(Target target, List<Assignment> assignments) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Delete(Target target) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CopyInto(String name, String path, List<Map.Entry<Token, String>> options)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Optimize(String name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Vacuum(String name, Optional<Duration> retain) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Describe(String name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowTables(Optional<String> schema) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowProperties(String name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * The query stays tokens, since it is compiled again from the stored text at each refresh. These
   * have their places in the script, for errors.
   *
   * @param refreshes whether a view that is defined so already is refreshed
   */
  record CreateView(
      String name,
      IfExists ifExists,
      boolean refreshes,
      ViewDefinition definition,
      List<Token> query)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RefreshView(String name, boolean full) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropView(String name, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowViews(Optional<String> schema) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Of a plain view, or a materialized one. */
  record ShowCreateView(String name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** It has paths unless it has a table. */
  record CreateHistory(
      String name,
      IfExists ifExists,
      HistoryClauses clauses,
      List<String> paths,
      List<Map.Entry<Token, String>> options)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RefreshHistory(String name, Optional<String> through, boolean full) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record FreezeHistory(String name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ReopenHistory(String name, Time from) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Without PER values, it is for all. */
  record Retract(String name, Time time, List<@Nullable String> per) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Erase(String name, String condition, boolean force, boolean purge) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record SetHistoryOptions(String name, List<Map.Entry<Token, String>> options)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropHistory(String name, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Views have batches too. */
  record ShowHistory(String name, What what) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    public enum What {
      DEFINITION,
      SNAPSHOTS,
      BATCHES
    }
  }

  /**
   * Each list of clauses is in order, and only its first whose condition holds applies to a row.
   */
  record Merge(
      String name,
      TableReference target,
      TableReference source,
      Expression on,
      boolean evolves,
      List<Clause> matched,
      List<Clause> notMatched,
      List<Clause> notMatchedBySource)
      implements Statement {
    /** A clause that neither deletes nor has assignments takes every column from the source. */
    public record Clause(
        Token at, Optional<Expression> condition, boolean deletes, List<Assignment> assignments) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code INSERT INTO … REPLACE WHERE}. */
  record ReplaceWhere(Target target, Insert insert) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Without columns, it keeps the names that its query gives them. */
  record CreatePlainView(
      String name,
      IfExists ifExists,
      boolean temporary,
      List<Token> columns,
      Optional<String> comment,
      String text,
      Query query)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropPlainView(String name, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowPlainViews(Optional<String> schema) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowSchemas() implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Rename(Kind kind, String name, String to) implements Statement {
    public enum Kind {
      TABLE,
      PLAIN_VIEW,
      MATERIALIZED_VIEW,
      HISTORY
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RenameColumn(String name, String column, String to) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropColumns(String name, List<String> columns, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ChangeType(String name, String column, Type type) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code SET NOT NULL}, or else {@code DROP NOT NULL}. */
  record ChangeNullability(String name, String column, boolean required) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Of a table, or of one of its columns. Empty text removes the comment. */
  record Comment(String name, Optional<String> column, String text) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** No columns means {@code NONE}. */
  record ClusterBy(String name, List<String> columns) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Restore(String name, TableReference.Table version) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DescribeHistory(String name, OptionalLong limit) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Without a new name, the column is dropped. */
  record AlterHistoryColumn(String name, String column, Optional<String> to) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * @param columns none if the files give them
   */
  record CreateFileTable(
      String name,
      IfExists ifExists,
      List<ColumnDefinition> columns,
      Storage storage,
      String path,
      List<Map.Entry<Token, String>> options)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
