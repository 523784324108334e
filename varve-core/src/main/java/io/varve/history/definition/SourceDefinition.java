package io.varve.history.definition;

import static io.varve.history.definition.DefinitionRules.refuseIf;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.HistoryClauses.Kind;
import io.varve.storage.Database;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a history's observations come from. {@link Definition#source} reads it from the stored
 * form.
 */
public sealed interface SourceDefinition {
  /** Code outside this package tells the sources apart with this, so a new one breaks its build. */
  interface Visitor<T> {
    T files(Files files);

    T table(Table table);

    T commits(Commits commits);

    T database(Jdbc database);
  }

  <T> T accept(Visitor<T> visitor);

  /** The Delta table that has the rows, if they are in the lake. */
  Optional<String> table();

  /** What follows {@code FROM SNAPSHOTS}, {@code EVENTS} or {@code COMMITS}. */
  String sql();

  /** Whether rows have line numbers, and columns have headers that may differ from their names. */
  boolean hasLines();

  /** Whether a later run can bring more rows for a snapshot that is loaded. */
  boolean addsToSnapshots();

  /** Whether retracted or skipped rows can be read again, so that they must be kept to compare. */
  boolean repeatsRows(Definition definition);

  /** Refuses the clauses and the options that this source has no use for. */
  void check(String history, Definition definition, RunOptions runOptions);

  /**
   * Snapshots or events in files.
   *
   * @param paths absolute files and folders, which every run looks at
   */
  record Files(List<String> paths) implements SourceDefinition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.files(this);
    }

    @Override
    public Optional<String> table() {
      return Optional.empty();
    }

    @Override
    public String sql() {
      return paths.stream().map(Lexer::string).collect(joining(", ", "FILES ", ""));
    }

    @Override
    public boolean hasLines() {
      return true;
    }

    @Override
    public boolean addsToSnapshots() {
      return false;
    }

    @Override
    public boolean repeatsRows(Definition definition) {
      return definition.loading().asOfColumn() != null || definition.kind() == Kind.EVENTS;
    }

    @Override
    public void check(String history, Definition definition, RunOptions runOptions) {
      refuseIf(
          definition.kind() == Kind.COMMITS,
          "COMMITS are those of a Delta table",
          "use SNAPSHOTS for files");
      refuseIf(
          definition.loading().version() != null,
          "files are told apart by their content, not by a VERSION",
          "leave VERSION out");
      refuseIf(
          runOptions.through() != null,
          history + " reads files, which have no versions",
          "leave THROUGH out");
    }
  }

  /** Snapshots or events in a table or view of the lake, whose rows say when they were observed. */
  record Table(String name) implements SourceDefinition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.table(this);
    }

    @Override
    public Optional<String> table() {
      return Optional.of(name);
    }

    @Override
    public String sql() {
      return Lexer.tableName(name);
    }

    @Override
    public boolean hasLines() {
      return false;
    }

    @Override
    public boolean addsToSnapshots() {
      return true;
    }

    @Override
    public boolean repeatsRows(Definition definition) {
      return definition.loading().version() == null;
    }

    @Override
    public void check(String history, Definition definition, RunOptions runOptions) {
      refuseIf(
          definition.loading().asOfColumn() == null,
          "nothing says when the rows of " + name + " were observed",
          "add AS OF and the column that does; or use FROM COMMITS, if it holds only the current state");
      refuseFiles(history, name, runOptions);
    }
  }

  /**
   * A table that holds only the current state, so that each of its commits is a snapshot. With AS
   * OF, the rows that a commit changes are events.
   */
  record Commits(String name) implements SourceDefinition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.commits(this);
    }

    @Override
    public Optional<String> table() {
      return Optional.of(name);
    }

    @Override
    public String sql() {
      return Lexer.tableName(name);
    }

    @Override
    public boolean hasLines() {
      return false;
    }

    @Override
    public boolean addsToSnapshots() {
      return false;
    }

    @Override
    public boolean repeatsRows(Definition definition) {
      return false;
    }

    @Override
    public void check(String history, Definition definition, RunOptions runOptions) {
      LoadSettings loading = definition.loading();
      refuseIf(
          loading.version() != null || !definition.per().isEmpty(),
          "the commits of " + name + " have their own versions, and each is complete",
          "leave out VERSION and PER");
      refuseIf(
          definition.timeType().equals(Optional.of(Type.DATE)),
          "a commit has a time of day, so " + loading.asOfColumn() + " cannot be DATE",
          "make it TIMESTAMP");
      refuseFiles(history, name, runOptions);
    }
  }

  /** A table or a query of a database, which each refresh reads. */
  record Jdbc(Database database) implements SourceDefinition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.database(this);
    }

    @Override
    public Optional<String> table() {
      return Optional.empty();
    }

    @Override
    public String sql() {
      return "JDBC "
          + Lexer.string(database.url())
          + (database.table() == null
              ? " QUERY " + Lexer.string(requireNonNull(database.query()))
              : " TABLE "
                  + (database.table().matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*")
                      ? database.table()
                      : Lexer.string(database.table())));
    }

    @Override
    public boolean hasLines() {
      return true;
    }

    @Override
    public boolean addsToSnapshots() {
      return false;
    }

    @Override
    public boolean repeatsRows(Definition definition) {
      return definition.kind() == Kind.EVENTS;
    }

    @Override
    public void check(String history, Definition definition, RunOptions runOptions) {
      refuseIf(
          definition.kind() == Kind.COMMITS,
          "COMMITS are those of a Delta table",
          "use SNAPSHOTS or EVENTS for a database");
      refuseIf(
          (definition.kind() == Kind.EVENTS) == (definition.loading().asOfColumn() == null),
          "a database's snapshots are dated by its clock, and its events by a column",
          "give both EVENTS and AS OF (--events --as-of-column), or neither");
      refuseIf(
          definition.loading().version() != null
              || runOptions.through() != null
              || !runOptions.skipped().isEmpty()
              || !runOptions.expected().isEmpty()
              || runOptions.replace()
              || !runOptions.paths().isEmpty()
              || runOptions.asOf() != null,
          history + " reads a database, which has only its present rows",
          "leave out paths, VERSION, THROUGH, as_of, skip, expect and replace");
    }
  }

  /** The source that these stored fields stand for. */
  static SourceDefinition of(
      Kind kind, @Nullable String table, @Nullable Database database, List<String> paths) {
    if (table == null) {
      return database == null ? new Files(paths) : new Jdbc(database);
    }
    return switch (kind) {
      case SNAPSHOTS, EVENTS -> new Table(table);
      case COMMITS -> new Commits(table);
    };
  }

  private static void refuseFiles(String history, String table, RunOptions runOptions) {
    refuseIf(
        !runOptions.paths().isEmpty() || runOptions.replace(),
        history + " reads the table " + table + ", not files",
        "put the rows there; to correct a time, ALTER HISTORY " + history + " RETRACT it first");
  }
}
