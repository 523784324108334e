package io.varve.files.database;

import static java.util.Objects.requireNonNull;

import io.varve.Time;
import io.varve.VarveException;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.records.Header;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.records.ReadAhead;
import io.varve.files.records.Records;
import io.varve.storage.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a table or a query. Each reading streams them from one read-only transaction. */
public final class DatabaseRows implements Records {
  /** Only the rows whose column is at least this time, or is NULL. */
  public record Since(String column, Instant time) {}

  private final Database database;
  private final Vendor vendor;
  private final Connections connections;
  private final ReadOptions options;
  private final Optional<Since> since;
  private final List<DatabaseColumn> columns;
  private final HeaderNames naming;
  private final String quote;
  private @Nullable Instant readAt;

  /** Asks for the columns, and for no row. */
  public DatabaseRows(
      Database database,
      ReadOptions options,
      Optional<String> passwordVariable,
      List<String> required,
      Optional<Since> since) {
    this.database = database;
    this.options = options;
    this.since = since;
    vendor = Vendor.of(database.url());
    connections = new Connections(database, passwordVariable);
    record Shape(List<DatabaseColumn> columns, String quote) {}
    Shape shape =
        connections.read(
            connection -> {
              try (PreparedStatement statement =
                      connection.prepareStatement(select(database) + " WHERE 1 = 0");
                  Interruption interruption = Interruption.ending(statement);
                  ResultSet none = statement.executeQuery()) {
                return new Shape(
                    columns(none, Vendor.of(database.url())),
                    connection.getMetaData().getIdentifierQuoteString().strip());
              }
            });
    columns = shape.columns();
    quote = shape.quote();
    naming = new HeaderNames(columns.stream().map(DatabaseColumn::header).toList(), options);
    naming.require(database.name(), required);
  }

  private static String select(Database database) {
    return "SELECT * FROM "
        + (database.table() == null
            ? "(" + requireNonNull(database.query()).replaceFirst(";\\s*$", "") + "\n) varve_rows"
            : database.table());
  }

  private static List<DatabaseColumn> columns(ResultSet result, Vendor vendor) throws SQLException {
    List<DatabaseColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      columns.add(DatabaseColumn.of(result.getMetaData(), i, vendor));
    }
    return columns;
  }

  /**
   * The columns that are not ignored.
   *
   * @param typed those that the user has given a type, which are converted from the database's text
   * @throws VarveException if another has a type with no exact counterpart
   */
  public List<Header> headers(Set<String> typed) {
    List<Header> headers = new ArrayList<>();
    for (String name : naming.names()) {
      DatabaseColumn column = columns.get(naming.position(name));
      if (column.type().isEmpty() && !typed.contains(name)) {
        throw VarveException.usage(
            "the column "
                + name
                + " of "
                + database.name()
                + " has the type "
                + column.typeName()
                + ", which no type of Varve's holds exactly",
            "keep its text with "
                + options.syntax().type(name, "STRING")
                + ", leave it out with "
                + options.syntax().of("ignore", name)
                + ", or cast it in a query");
      }
      headers.add(new Header(name, column.type()));
    }
    return headers;
  }

  /** The time on the database's clock at which the rows were last read. */
  public Instant readAt() {
    return requireNonNull(readAt);
  }

  @Override
  public HeaderNames naming() {
    return naming;
  }

  @Override
  public BadRows noBadRows() {
    return new BadRows(database.name(), "row", options);
  }

  @Override
  public <T> T read(Function<Stream<Line>, T> work) {
    Optional<DatabaseColumn> bounded =
        since
            .map(each -> columns.get(naming.position(each.column())))
            .filter(column -> bound(column).isPresent());
    String condition =
        bounded
            .map(column -> quote + column.header().replace(quote, quote + quote) + quote)
            .map(name -> " WHERE " + name + " >= ? OR " + name + " IS NULL")
            .orElse("");
    return connections.read(
        connection -> {
          readAt = clock(connection);
          try (PreparedStatement statement =
              connection.prepareStatement(select(database) + condition)) {
            if (bounded.isPresent()) {
              statement.setObject(1, bound(bounded.get()).orElseThrow());
            }
            statement.setFetchSize(vendor.fetchSize(database.url()));
            try (Interruption interruption = Interruption.ending(statement);
                ResultSet rows = statement.executeQuery()) {
              // SQLite's driver takes the type of a computed column from its first row.
              Function<DatabaseColumn, Object> shape =
                  column -> vendor == Vendor.SQLITE ? column.header() : column;
              if (!columns(rows, vendor).stream()
                  .map(shape)
                  .toList()
                  .equals(columns.stream().map(shape).toList())) {
                throw VarveException.retry(
                    "the columns of "
                        + database.name()
                        + " changed while it was being read; nothing was written",
                    null);
              }
              return ReadAhead.read(number -> next(rows, number), work);
            }
          }
        });
  }

  /**
   * Empty for a column of text or numbers, whose order may not be that of its times. Then all rows
   * are read.
   */
  private Optional<Object> bound(DatabaseColumn column) {
    Instant time = since.orElseThrow().time();
    return switch (column.form()) {
      case DATE -> Optional.of(LocalDate.ofInstant(time, ZoneOffset.UTC));
      // An hour more, since the clocks may have been put back.
      case LOCAL_TIME ->
          Optional.of(
              LocalDateTime.ofInstant(time, options.timeZone())
                  .minusHours(options.timeZone().getRules().isFixedOffset() ? 0 : 1));
      case UTC_TIME -> Optional.of(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
      case ZONED_TIME -> Optional.of(time.atOffset(ZoneOffset.UTC));
      case TEXT, WHOLE, DECIMAL, OBJECT, BYTES, ARRAY -> Optional.empty();
    };
  }

  private Instant clock(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet now = statement.executeQuery(vendor.clock)) {
      now.next();
      return switch (vendor) {
        case POSTGRESQL, OTHER -> now.getTimestamp(1).toInstant();
        case SQLITE -> Time.parse(now.getString(1)).instant();
        case MYSQL, SQLSERVER, ORACLE ->
            now.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC);
      };
    }
  }

  private Optional<Line> next(ResultSet rows, long number) {
    try {
      if (!rows.next()) {
        return Optional.empty();
      }
      @Nullable String[] cells = new String[columns.size()];
      @Nullable Object[] values = new Object[cells.length];
      for (int i = 0; i < cells.length; i++) {
        columns.get(i).read(rows, i, cells, values);
      }
      return Optional.of(new Line(number, cells, values, null));
    } catch (SQLException e) {
      throw connections.failure(e);
    }
  }
}
