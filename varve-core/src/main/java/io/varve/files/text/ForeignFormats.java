package io.varve.files.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names what a file is, where reading it as text would give only a puzzling fault. */
public final class ForeignFormats {
  private static final int HEAD_BYTES = 256;
  private static final String TEXT_START = "(?s)(?:\u00ef\u00bb\u00bf)?\\s*";

  private record Format(Pattern start, String name, String next) {
    Format(String start, String name, String next) {
      this(Pattern.compile(start), name, next);
    }
  }

  private static final String EXPORT = "export its table as .csv or .parquet";
  private static final List<Format> BINARY =
      List.of(
          new Format(
              "PK\\x03\\x04",
              "a zip archive",
              "end its name in .zip; or, if it is a workbook, in .xlsx"),
          new Format(
              "\\x1f\\x8b", "a gzip file", "end its name in .csv.gz or .jsonl.gz, or unpack it"),
          new Format("PAR1\\x15", "a Parquet file", "end its name in .parquet"),
          new Format(
              "\\xd0\\xcf\\x11\\xe0",
              "an old Excel workbook, or one with a password",
              "save it as .xlsx without a password"),
          new Format(
              "7z\\xbc\\xaf|BZh\\d1AY|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|Rar!\\x1a",
              "a packed file",
              "unpack it"),
          new Format("SQLite format 3\\x00", "a SQLite database", EXPORT),
          new Format("Obj\\x01", "an Avro file", EXPORT),
          new Format("%PDF-", "a PDF document", EXPORT),
          new Format(
              TEXT_START + "(?i)<(?:!doctype html|html|\\?xml)",
              "an HTML or XML page",
              "check what the download gave, and fetch the table again"));
  private static final List<Format> JSON =
      List.of(
          new Format(TEXT_START + "\\[\\s*\\{\\s*\"", "a JSON array", "end its name in .json"),
          new Format(
              TEXT_START + "\\{\\s*\"[^\"]*\"\\s*:",
              "JSON",
              "if it has one object on each line, end its name in .jsonl"));

  private ForeignFormats() {}

  /** Refuses a file that is named as text, and starts as something else does. */
  public static void refuse(Location path) {
    FileKind kind = Archive.contentOf(path);
    if (!kind.isText()) {
      return;
    }
    String head;
    try (InputStream bytes = TextSource.bytes(path)) {
      head = new String(bytes.readNBytes(HEAD_BYTES), ISO_8859_1);
    } catch (IOException reportedWhenItIsRead) {
      return;
    }
    for (Format format :
        kind.isJson() ? BINARY : Stream.concat(BINARY.stream(), JSON.stream()).toList()) {
      if (format.start().matcher(head).lookingAt()) {
        throw VarveException.data(
            path
                + " is "
                + format.name()
                + ", not "
                + (kind.isJson() ? "JSON Lines" : "separated text"),
            format.next());
      }
    }
  }
}
