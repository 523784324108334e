package io.varve.statement;

import io.varve.Column;
import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.catalog.Catalog;
import io.varve.catalog.RejectsTable;
import io.varve.files.Contents;
import io.varve.files.FileFingerprint;
import io.varve.files.OpenedFile;
import io.varve.files.listing.FileListing;
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import io.varve.files.options.OptionSyntax;
import io.varve.files.records.Header;
import io.varve.landing.CopyOptions;
import io.varve.landing.Intake;
import io.varve.plan.Expr;
import io.varve.plan.Scope;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.Statement;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * COPY INTO. The table remembers the files it has taken, so running it again adds only new ones.
 */
final class FileCopy {
  private final Location path;
  private final Write write;
  private final Catalog catalog;
  private final CopyOptions options;
  private final Intake intake;
  private final CopiedFiles copied;
  private final Defaults defaults;

  FileCopy(Statement.CopyInto copy, Write write, Catalog catalog) {
    this.path = Location.of(copy.path());
    this.write = write;
    this.catalog = catalog;
    options = CopyOptions.ofCopy(copy.options());
    intake = new Intake(write.name(), write.base().columns(), options);
    defaults = new Defaults(write);
    copied = new CopiedFiles(write.base().state().document(), write.name());
  }

  /** Returns how many rows it added. */
  long run() {
    List<FileFingerprint> fresh = findNew();
    List<OpenedFile> files =
        fresh.isEmpty()
            ? List.of()
            : intake.open(fresh, i -> defaults.has(write.base().columns().get(i)), write.session());
    long rows = 0;
    if (!files.isEmpty()) {
      rows = insert(files);
    }
    intake.requireNoProblems();
    copied.add(fresh);
    if (copied.isChanged()) {
      write.transaction().setState(copied.state());
      write.commit("COPY INTO");
    }
    return rows;
  }

  private List<FileFingerprint> findNew() {

    List<FileFingerprint> fresh = new ArrayList<>();
    List<String> twins = new ArrayList<>();
    for (Intake.Found found :
        intake.find(
            FileListing.under(path, options.given().exclusions()), copied::paths, copied::look)) {
      FileFingerprint file = found.file();
      switch (options.force() ? CopiedFiles.Standing.NEW : copied.standing(file, intake::ignores)) {
        case NEW -> {
          fresh.add(file);
          copied
              .twin(file, intake::ignores)
              .filter(unused -> !options.force())
              .ifPresent(twin -> twins.add(file.path() + " as " + twin.path()));
        }
        case CHANGED -> intake.report(file.file(), List.of(changed(found.listed())));
        case TAKEN -> {}
      }
    }
    if (!twins.isEmpty()) {
      write
          .run()
          .listener()
          .warning(
              "some files have the name and the rows of one that was taken and is still there, and are taken too: "
                  + Words.some(twins));
    }
    return fresh;
  }

  private Problem changed(ListedFile listed) {
    Location file = listed.path();
    return new Problem(
        file + " has changed since " + write.name() + " took it",
        "pass over it with %s; or delete the rows that it replaces, and then take that file alone: COPY INTO %s FROM %s OPTIONS (force = true)"
            .formatted(
                OptionSyntax.COPY_INTO.quoted(Option.EXCLUDE, Exclusions.longGlobOf(listed)),
                Lexer.tableName(write.name()),
                Lexer.string(file.toString())));
  }

  private long insert(List<OpenedFile> files) {
    Contents contents = intake.read(files, write.session());
    List<Column> columns = write.base().columns();
    Scope read = contents.rows().scope();
    long rows =
        write
            .insert(
                contents
                    .rows()
                    .project(
                        IntStream.range(0, columns.size())
                            .mapToObj(i -> valueOf(i, read, files).as(columns.get(i).name()))
                            .toList()))
            .rowsAdded();
    files.forEach(file -> file.delivery().checkUnchanged());
    contents
        .rejected()
        .ifPresent(bad -> new RejectsTable(catalog, write.name()).append(bad, write.run()));
    return rows;
  }

  /** A column has its DEFAULT in the rows of the files that lack it. An empty cell is NULL. */
  private Expr valueOf(int position, Scope read, List<OpenedFile> files) {
    Column column = write.base().columns().get(position);
    if (!defaults.has(column)) {
      return read.ref(position);
    }
    String header = intake.headers().get(position);
    List<Expr> lacking =
        files.stream()
            .filter(
                file ->
                    file.headers().stream().map(Header::name).noneMatch(header::equalsIgnoreCase))
            .map(file -> read.ref(Contents.FILE.name()).equalTo(Expr.of(file.delivery().path())))
            .toList();
    if (lacking.isEmpty()) {
      return read.ref(position);
    }
    return lacking.size() == files.size()
        ? defaults.of(column)
        : new Expr.If(Expr.any(lacking), defaults.of(column), read.ref(position));
  }
}
