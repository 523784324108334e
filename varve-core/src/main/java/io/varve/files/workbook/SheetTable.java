package io.varve.files.workbook;

import static java.util.Objects.requireNonNull;

import io.varve.Location;
import io.varve.Option;
import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.Body;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.HeaderSearch;
import io.varve.files.records.Line;
import io.varve.files.records.Records;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The table on one sheet of a workbook: the given sheet, else the first that has the key. */
public final class SheetTable implements Records {
  private record HeaderRow(int sheet, String place, long number, HeaderNames naming)
      implements HeaderSearch.Candidate {}

  private final WorkbookArchive archive;
  private final ReadOptions options;
  private final HeaderRow header;

  public SheetTable(Location path, ReadOptions options, List<String> required) {
    this.archive = WorkbookArchive.check(path);
    this.options = options;
    header = withWorkbook(book -> find(book, required));
    header.naming().require(header.place(), required);
  }

  private HeaderRow find(ReadableWorkbook book, List<String> required) throws IOException {
    HeaderSearch<HeaderRow> search = new HeaderSearch<>(required);
    for (Sheet sheet : sheets(book)) {
      String place = path() + " sheet " + BadRows.quoted(sheet.getName());
      try (SheetRows rows = new SheetRows(archive, book, sheet, options)) {
        for (int i = 0; i < Limits.HEAD_LINES; i++) {
          Line row = rows.next(0);
          if (row == null
              || search.offer(new HeaderRow(sheet.getIndex(), place, row.number(), naming(row)))) {
            break;
          }
        }
      } catch (UnreadableFileException e) {
        throw e.refusal(new BadRows(place, "row", options));
      }
      if (search.found().isPresent()) {
        break;
      }
    }
    return search
        .best()
        .orElseThrow(
            () ->
                VarveException.data(
                    path() + " is empty", "save it with a row of column names, or move it away"));
  }

  /** A hidden sheet is often an old copy, so those come last. */
  private List<Sheet> sheets(ReadableWorkbook book) {
    String given = options.sheet().map(String::strip).orElse(null);
    List<Sheet> sheets =
        book.getSheets()
            .filter(sheet -> given == null || sheet.getName().strip().equalsIgnoreCase(given))
            .sorted(Comparator.comparing(sheet -> sheet.getVisibility() != SheetVisibility.VISIBLE))
            .toList();
    if (given != null && sheets.isEmpty()) {
      throw VarveException.data(
          "%s has no sheet %s; its sheets are %s"
              .formatted(
                  path(),
                  BadRows.quoted(given),
                  HeaderNames.listed(book.getSheets().map(Sheet::getName).toList())),
          "rename the sheet, or change " + options.syntax().of(Option.SHEET));
    }
    return sheets;
  }

  /** A row ends with its last filled cell, but options may name positions beyond that. */
  private HeaderNames naming(Line row) {
    int width =
        Stream.concat(options.ignored().stream(), options.renames().keySet().stream())
            .mapToInt(name -> ColumnNames.placeholderPosition(name) + 1)
            .max()
            .orElse(0);
    List<String> headers = new ArrayList<>(row.texts());
    while (!row.isEmpty() && headers.size() < width) {
      headers.add("");
    }
    return new HeaderNames(headers, options);
  }

  private Location path() {
    return archive.path();
  }

  @Override
  public HeaderNames naming() {
    return header.naming();
  }

  @Override
  public BadRows noBadRows() {
    return new BadRows(header.place(), "row", options);
  }

  @Override
  public <T> T read(Function<Stream<Line>, T> work) {
    return withWorkbook(
        book -> {
          Sheet sheet = book.getSheet(header.sheet()).orElseThrow();
          try (SheetRows rows = new SheetRows(archive, book, sheet, options)) {
            return work.apply(new Body(() -> nextBelowHeader(rows), naming(), options).stream());
          } catch (UnreadableFileException e) {
            throw e.refusal(noBadRows());
          }
        });
  }

  private @Nullable Line nextBelowHeader(SheetRows rows) throws IOException {
    int width = naming().headers().size();
    Line row = rows.next(width);
    while (row != null && row.number() <= header.number()) {
      row = rows.next(width);
    }
    return row == null || row.size() == width
        ? row
        : row.with(
            Fault.beyondRow(
                "has a cell in a column without a name", naming().nameIt(row.size() - 1)));
  }

  private <T> T withWorkbook(IOFunction<ReadableWorkbook, T> work) {
    try (ReadableWorkbook book = SheetRows.parsing(archive::open)) {
      return work.apply(book);
    } catch (IOException e) {
      throw WorkbookArchive.damaged(path(), e);
    } catch (UncheckedIOException e) {
      throw WorkbookArchive.damaged(path(), requireNonNull(e.getCause()));
    }
  }
}
