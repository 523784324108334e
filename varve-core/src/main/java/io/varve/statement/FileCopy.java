package io.varve.statement;

import io.varve.Column;
import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.files.ColumnNames;
import io.varve.files.Contents;
import io.varve.files.Delivery;
import io.varve.files.FileListing;
import io.varve.files.GivenOptions;
import io.varve.files.Header;
import io.varve.files.InputFile;
import io.varve.files.Spelling;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.sql.Statement;
import io.varve.sql.Token;
import io.varve.table.Documents;
import io.varve.table.State;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * COPY INTO. The table remembers the files it has taken, so running it again adds only new ones.
 */
final class FileCopy {
  private static final List<Option> READING =
      List.of(
          Option.DATE_FORMAT,
          Option.DECIMAL_SEPARATOR,
          Option.TIME_ZONE,
          Option.ENCODING,
          Option.NULL_TEXT,
          Option.TRIM,
          Option.MISSING_COLUMNS,
          Option.SHORT_ROWS,
          Option.BAD_ROWS,
          Option.SHEET);

  /** The table's state document. */
  record Copied(List<Delivery> files) {}

  private final Path path;
  private final Write write;
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> renames = new HashMap<>();
  private final Set<String> ignored = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();
  private final CopyRejects rejects;
  private boolean force;

  FileCopy(Statement.CopyInto copy, Write write, Catalog catalog) {
    this.path = Location.parse(copy.path()).toAbsolutePath().normalize();
    this.write = write;
    this.rejects = new CopyRejects(write, catalog);
    copy.options().forEach(option -> set(option.getKey(), option.getValue()));
  }

  private void set(Token name, String value) {
    String key = name.value().toLowerCase(Locale.ROOT);
    List<String> keys = READING.stream().map(Option::key).toList();
    if (keys.contains(key)) {
      values.put(key, value);
    } else if (key.equals("force") && value.matches("(?i)true|false")) {
      force = Boolean.parseBoolean(value);
    } else if (key.equals("ignore")) {
      Stream.of(value.split(",", -1)).map(ColumnNames::of).forEach(ignored::add);
    } else if (key.equals("rename") && value.contains("=")) {
      String[] names = value.split("=", 2);
      renames.put(ColumnNames.of(names[0]), ColumnNames.of(names[1]));
    } else {
      throw name.error(
          "COPY INTO has no option " + key + " = '" + value + "'",
          "use force = true, ignore = 'a,b', rename = 'old=new', or " + String.join(", ", keys));
    }
  }

  /** Returns how many rows it added. */
  long run() {
    String document = write.base().state().document();
    List<Delivery> copied =
        new ArrayList<>(
            document.isEmpty()
                ? List.of()
                : Documents.read(document, Copied.class, write.name()).files());
    Map<String, List<Delivery>> byPath =
        copied.stream().collect(Collectors.groupingBy(Delivery::path));
    List<Plan> parts = new ArrayList<>();
    List<Delivery> fresh = new ArrayList<>();
    for (Path file : FileListing.under(path)) {
      List<Delivery> earlier = byPath.getOrDefault(file.toString(), List.of());
      Delivery delivery = Delivery.of(file, earlier);
      if (force || earlier.isEmpty()) {
        read(file).ifPresent(parts::add);
        fresh.add(delivery);
      } else if (earlier.stream().noneMatch(each -> each.checksum().equals(delivery.checksum()))) {
        write
            .run()
            .listener()
            .warning(
                file
                    + " has changed since it was copied, and is passed over; the option force = true adds all its rows");
      }
    }
    if (!problems.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, problems, null);
    } else if (fresh.isEmpty()) {
      return 0;
    }
    long rows = write.insert(Plan.union(parts)).rowsAdded();
    fresh.forEach(Delivery::checkUnchanged);
    rejects.commit();
    copied.addAll(fresh);
    write
        .transaction()
        .setState(
            new State(Documents.write(new Copied(copied.stream().distinct().toList())), List.of()));
    write.commit("COPY INTO");
    return rows;
  }

  /** The file's rows as the table's; or nothing, with its problems noted. */
  private Optional<Plan> read(Path file) {
    List<Column> columns = write.base().columns();
    List<Column> wanted =
        columns.stream()
            .map(column -> new Column(ColumnNames.of(column.name()), column.type()))
            .toList();
    List<String> names = new Scope(wanted, 0).names();
    GivenOptions options = new GivenOptions(values, Spelling.COPY_INTO);
    try {
      InputFile input =
          InputFile.open(
              file,
              options.reading(renames, ignored),
              options.fillsMissingColumns() ? List.of() : names,
              write.session());
      List<String> extra =
          input.headers().stream().map(Header::name).filter(name -> !names.contains(name)).toList();
      if (!extra.isEmpty()) {
        throw VarveException.data(
            file + " has " + String.join(", ", extra) + ", which " + write.name() + " lacks",
            "use ALTER TABLE … ADD COLUMN, or give ignore = '%1$s' or rename = '%1$s=NAME'"
                .formatted(extra.get(0)));
      }
      Contents contents = input.read(write.session(), wanted, List.of());
      problems.addAll(contents.problems());
      contents.rejected().ifPresent(rows -> rejects.add(file, rows));
      Scope read = contents.rows().scope();
      return Optional.of(
          contents
              .rows()
              .project(
                  IntStream.range(0, columns.size())
                      .mapToObj(i -> read.ref(i).as(columns.get(i).name()))
                      .toList()));
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      problems.addAll(e.problems());
      return Optional.empty();
    }
  }
}
