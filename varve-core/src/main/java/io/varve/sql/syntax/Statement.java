package io.varve.sql.syntax;

import io.varve.Column;
import io.varve.Time;
import io.varve.sql.lex.Token;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One parsed statement. */
public sealed interface Statement {
  <R> R accept(Visitor<R> visitor);

  /** Has a method for each statement, so that a new one does not compile until it is handled. */
  interface Visitor<R> {
    R visit(QueryStatement statement);

    R visit(CreateSchema statement);

    R visit(DropSchema statement);

    R visit(CreateTable statement);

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
      List<String> partitionBy, Optional<String> comment, Map<String, String> properties) {}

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

  record CreateSchema(String name, IfExists ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropSchema(String name, boolean ifExists) implements Statement {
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
   */
  record CreateView(String name, IfExists ifExists, ViewDefinition definition, List<Token> query)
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
}
