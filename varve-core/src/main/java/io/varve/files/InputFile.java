package io.varve.files;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.listing.FileKind;
import io.varve.files.options.ReadOptions;
import io.varve.files.records.Header;
import io.varve.files.text.Archive;
import io.varve.files.text.DebeziumEvents;
import io.varve.files.text.ForeignFormats;
import io.varve.files.text.JsonLines;
import io.varve.files.text.SeparatedText;
import io.varve.files.text.TextSource;
import io.varve.files.workbook.SheetTable;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One of the user's files, whose header has been read. It keeps nothing open. */
public sealed interface InputFile permits RecordFile, ParquetFile {
  /**
   * The BIGINT column with the line on which a row starts, or its number in a sheet or Parquet
   * file.
   */
  String LINE = "_line";

  /** In the rows of {@link #readAll}, the position of each one's file, from 0. */
  Column MEMBER = new Column("(member)", Type.BIGINT);

  /**
   * Reads a file's header.
   *
   * @param required the columns that it must have, which find the header line and the separator
   * @param session must stay open while the file is in use
   * @throws VarveException if the file is unreadable or empty, has a name twice, or lacks a
   *     required column
   */
  static InputFile open(
      Location path, ReadOptions options, List<String> required, Session session) {
    requireReadable(path);
    ForeignFormats.refuse(path);
    FileKind kind = Archive.contentOf(path);
    if (options.forms().debezium()) {
      if (!kind.isJson()) {
        throw VarveException.data(
            path + " is not JSON, and so holds no Debezium events that Varve reads",
            "save them with the JSON converter, as .json or .jsonl");
      }
      return new RecordFile(
          path, new DebeziumEvents(new TextSource(path, options), required), options);
    }
    return switch (kind) {
      case CSV, TSV, PSV, PLAIN, ARCHIVE, OTHER ->
          new RecordFile(path, new SeparatedText(new TextSource(path, options), required), options);
      case JSON_LINES, JSON ->
          new RecordFile(path, new JsonLines(new TextSource(path, options), required), options);
      case WORKBOOK -> new RecordFile(path, new SheetTable(path, options, required), options);
      case PARQUET -> new ParquetFile(path, options, required, session);
    };
  }

  Location path();

  /** Its records, if they are Debezium's. */
  default Optional<DebeziumEvents> changeEvents() {
    return Optional.empty();
  }

  List<Header> headers();

  /** It is equal for files that can be read together. */
  Object layout();

  /** DATE if none of a column's values has a time of day, else TIMESTAMP. */
  Type timeType(String column);

  /**
   * The file's rows: the wanted columns, NULL where the file lacks one, and then {@link #LINE}.
   *
   * @param key a row in which all of these are NULL is a bad row
   * @throws VarveException if the file cannot be read to its end, so that even the good rows are
   *     not known
   */
  Contents read(Session session, List<Column> wanted, List<String> key);

  /**
   * Reads files of this one's {@link #layout} in one go, which costs an engine far less than each
   * alone. The rows have the wanted columns that the files have, {@link #LINE} and {@link #MEMBER}.
   *
   * @return empty if some file has bad rows or needs other care, and each must be read alone
   */
  Optional<Contents> readAll(
      List<InputFile> alike, Session session, List<Column> wanted, List<String> key);

  /**
   * Reads the whole file, and refuses it by name if it is damaged. The engine reads Parquet's pages
   * only when a plan needs them, and may then not say which file failed; this does.
   */
  void requireIntact(Session session);

  /** Types for the text columns whose first rows all convert, in the file's order. */
  Map<String, Type> suggestTypes();

  private static void requireReadable(Location path) {
    try {
      if (Storage.isFile(path)) {
        Storage.of(path).read(path, 0, 0).close();
        return;
      }
    } catch (AccessDeniedException | NoSuchFileException ignored) {
      // The message below fits these too.
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + path + ": " + e, e);
    }
    throw VarveException.data(
        path + " is not a readable file", "check its permissions, and where it links to");
  }
}
