package io.varve.files.workbook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Limits;
import io.varve.files.records.LocalCopy;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/**
 * A workbook's zip file, known to be whole and within the limits. FastExcel checks neither, and
 * does not tell a formula that gave empty text from one that was never calculated.
 *
 * @param styled whether it has styles, which FastExcel must not be asked for otherwise
 * @param uncalculated whether its writer left the formulas for a spreadsheet program to calculate
 * @param hasTextResults whether any formula has text as its result
 */
record WorkbookArchive(
    Location path, boolean styled, boolean uncalculated, boolean hasTextResults) {
  private static final String STYLES = "spreadsheetml.styles+xml";
  private static final String TEXT_RESULT = " t=\"str\"";
  private static final List<String> MARKS =
      List.of(STYLES, TEXT_RESULT, "fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\"");
  private static final int MARK_LENGTH = 32;

  static WorkbookArchive check(Location path) {
    try (ZipFile zip = LocalCopy.open(path, file -> new ZipFile(file, ISO_8859_1))) {
      List<? extends ZipEntry> parts = zip.stream().filter(WorkbookArchive::isXml).toList();
      requireWithinLimits(path, parts);
      Set<String> marks = new HashSet<>();
      for (ZipEntry part : parts) {
        try (InputStream bytes = zip.getInputStream(part)) {
          scan(path, part, bytes, marks);
        }
      }
      return new WorkbookArchive(
          path,
          marks.contains(STYLES) || zip.getEntry("xl/styles.xml") != null,
          marks.stream().anyMatch(mark -> mark.startsWith("fullCalc")),
          marks.contains(TEXT_RESULT));
    } catch (ZipException | EOFException e) {
      throw damaged(path, e);
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + path + ": " + e, e);
    }
  }

  private static boolean isXml(ZipEntry part) {
    return name(part).endsWith(".xml") || name(part).endsWith(".rels");
  }

  private static String name(ZipEntry part) {
    return part.getName().toLowerCase(Locale.ROOT);
  }

  private static void requireWithinLimits(Location path, List<? extends ZipEntry> parts)
      throws IOException {
    long total = 0;
    for (ZipEntry part : parts) {
      total += Math.min(part.getSize(), Limits.WORKBOOK_BYTES + 1);
      boolean inMemory = name(part).contains("sharedstrings") || name(part).contains("styles");
      if (inMemory && part.getSize() > Limits.WORKBOOK_TABLE_BYTES) {
        throw tooBig(
            path,
            "has more than " + (Limits.WORKBOOK_TABLE_BYTES >> 20) + " MB of texts or styles");
      }
    }
    if (total > Limits.WORKBOOK_BYTES) {
      throw tooBig(path, "unpacks to more than " + (Limits.WORKBOOK_BYTES >> 30) + " GB");
    } else if (Limits.isTooPacked(
        Storage.of(path).lookUp(path).map(FileInfo::bytes).orElse(0L), total)) {
      throw tooBig(path, Limits.TOO_PACKED);
    }
  }

  private static VarveException tooBig(Location path, String fact) {
    return VarveException.data(path + " " + fact, "save the sheet as CSV");
  }

  /** Holds a part to its stated size and checksum, and notes which marks it has. */
  private static void scan(Location path, ZipEntry part, InputStream bytes, Set<String> marks)
      throws IOException {
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[1 << 16];
    boolean hasRows = name(part).contains("worksheets/") || name(part).contains("sharedstrings");
    long size = 0;
    long lastRowEnd = 0;
    String text = "";
    for (int n = bytes.read(buffer); n >= 0 && size <= part.getSize(); n = bytes.read(buffer)) {
      size += n;
      checksum.update(buffer, 0, n);
      text =
          text.substring(Math.max(0, text.length() - MARK_LENGTH))
              + new String(buffer, 0, n, ISO_8859_1);
      MARKS.stream().filter(text::contains).forEach(marks::add);
      if (!hasRows || text.contains("row>") || text.contains("si>")) {
        lastRowEnd = size;
      } else if (size - lastRowEnd > Limits.WORKBOOK_ROW_BYTES) {
        throw tooBig(path, "has a row of more than " + (Limits.WORKBOOK_ROW_BYTES >> 20) + " MB");
      }
    }
    if (size != part.getSize() || checksum.getValue() != part.getCrc()) {
      throw new ZipException(part.getName() + " is damaged");
    }
  }

  ReadableWorkbook open() throws IOException {
    return LocalCopy.open(
        path, file -> new ReadableWorkbook(file, new ReadingOptions(styled, true)));
  }

  static VarveException damaged(Location path, Exception cause) {
    return VarveException.data(
        "%s cannot be read as a workbook (%s)"
            .formatted(path, BadRows.shortened(String.valueOf(cause.getMessage()))),
        "copy it again, or save it as an Excel Workbook (.xlsx) without a password, or as CSV");
  }
}
