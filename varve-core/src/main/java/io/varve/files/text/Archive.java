package io.varve.files.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import io.varve.files.listing.FileTimes;
import io.varve.files.problems.Limits;
import io.varve.files.records.LocalCopy;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.text.Words;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A zip file that holds one table of text, perhaps in several parts. Notes and hidden files in it
 * are passed over.
 */
public final class Archive {
  private static final int MOST_ENTRIES = 10_000;

  private Archive() {}

  /** The kind of a file, or of the table in it if it is an archive. */
  public static FileKind contentOf(Location path) {
    return FileKind.of(path) == FileKind.ARCHIVE
        ? FileKind.named(names(path).get(0))
        : FileKind.of(path);
  }

  /** Refuses an archive of several snapshots, which would otherwise be read as the parts of one. */
  public static void requireOneTime(Location path, FileTimes times) {
    List<String> names = FileKind.of(path) == FileKind.ARCHIVE ? names(path) : List.of();
    if (!times.couldAgree(names)) {
      throw refused(
          path,
          "holds files of different times: " + Words.some(names),
          "unpack it, so that each is read with its own time");
    }
  }

  private static List<String> names(Location path) {
    try (ZipFile zip = open(path)) {
      return parts(zip, path).stream().map(ZipEntry::getName).toList();
    } catch (ZipException | EOFException e) {
      throw refused(
          path,
          "is not a whole zip file, has a password, or is packed by another method than Deflate",
          "copy it again, unpack it, or --exclude it");
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + path + ": " + e, e);
    }
  }

  /** The parts one after the other. Each starts on a new line, and with the same header. */
  static InputStream bytes(Location path) throws IOException {
    ZipFile zip = open(path);
    try {
      List<? extends ZipEntry> parts = parts(zip, path);
      Set<String> headers = new HashSet<>();
      List<InputStream> streams = new ArrayList<>();
      for (ZipEntry part : parts) {
        if (parts.size() > 1 && !FileKind.named(part.getName()).isJson()) {
          headers.add(firstLine(zip, part));
        }
        if (!streams.isEmpty()) {
          streams.add(new ByteArrayInputStream(new byte[] {'\n'}));
        }
        streams.add(streams.isEmpty() ? checked(zip, part) : withoutMark(checked(zip, part)));
      }
      if (headers.stream().anyMatch(header -> header.contains("\0"))) {
        throw refused(
            path, "holds several files in UTF-16 or UTF-32, which cannot be joined", "unpack it");
      } else if (headers.size() > 1) {
        throw several(path, parts);
      }
      return new SequenceInputStream(Collections.enumeration(streams)) {
        @Override
        public void close() throws IOException {
          zip.close();
        }
      };
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  private static ZipFile open(Location path) throws IOException {
    return LocalCopy.open(path, file -> new ZipFile(file, ISO_8859_1));
  }

  private static List<? extends ZipEntry> parts(ZipFile zip, Location path) {
    if (zip.size() > MOST_ENTRIES) {
      throw refused(path, "has more than " + MOST_ENTRIES + " entries", "unpack it");
    }
    List<? extends ZipEntry> files =
        zip.stream()
            .filter(entry -> !entry.isDirectory() && !entry.getName().matches("(?s)(.*/)?[._].*"))
            .sorted(Comparator.comparing(ZipEntry::getName))
            .toList();
    List<? extends ZipEntry> parts =
        Stream.<Predicate<FileKind>>of(
                kind -> kind != FileKind.OTHER && kind != FileKind.PLAIN && kind != FileKind.JSON,
                FileKind.JSON::equals,
                FileKind.PLAIN::equals)
            .map(
                wanted ->
                    files.stream()
                        .filter(entry -> wanted.test(FileKind.named(entry.getName())))
                        .toList())
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElseThrow(() -> refused(path, "holds no table of text", "unpack it, or exclude it"));
    for (ZipEntry part : parts) {
      FileKind kind = FileKind.named(part.getName());
      if (!kind.isText()
          || kind == FileKind.ARCHIVE
          || part.getName().toLowerCase(Locale.ROOT).endsWith(".gz")) {
        throw refused(path, "holds " + part.getName() + ", which is not plain text", "unpack it");
      } else if (kind != FileKind.named(parts.get(0).getName())) {
        throw several(path, parts);
      }
    }
    long size =
        parts.stream()
            .mapToLong(part -> Math.min(part.getSize(), Long.MAX_VALUE / MOST_ENTRIES))
            .sum();
    if (Limits.isTooPacked(Storage.of(path).lookUp(path).map(FileInfo::bytes).orElse(0L), size)) {
      throw refused(path, Limits.TOO_PACKED, "unpack it, if that is right");
    }
    return parts;
  }

  private static String firstLine(ZipFile zip, ZipEntry part) throws IOException {
    try (InputStream bytes = withoutMark(zip.getInputStream(part))) {
      return new String(bytes.readNBytes(Limits.HEAD_CHARACTERS), ISO_8859_1)
          .lines()
          .findFirst()
          .orElse("");
    }
  }

  private static InputStream withoutMark(InputStream bytes) throws IOException {
    return BOMInputStream.builder().setInputStream(bytes).get();
  }

  /** The JDK holds an entry neither to its stated size nor to its checksum. */
  private static InputStream checked(ZipFile zip, ZipEntry part) throws IOException {
    CRC32 checksum = new CRC32();
    return new ProxyInputStream(new CheckedInputStream(zip.getInputStream(part), checksum)) {
      private long size;

      @Override
      protected void afterRead(int count) throws ZipException {
        size += Math.max(count, 0);
        if (size > part.getSize() || (count < 0 && checksum.getValue() != part.getCrc())) {
          throw new ZipException(part.getName() + " is damaged");
        }
      }
    };
  }

  private static VarveException several(Location path, List<? extends ZipEntry> parts) {
    return refused(
        path,
        "holds files that do not start alike, and so may be several tables: "
            + Words.some(parts.stream().map(ZipEntry::getName).toList()),
        "unpack it, and name the files of one table");
  }

  private static VarveException refused(Location path, String fact, String next) {
    return VarveException.data(path + " " + fact, next);
  }
}
