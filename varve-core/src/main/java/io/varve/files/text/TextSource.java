package io.varve.files.text;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Location;
import io.varve.Option;
import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A file's text: in the encoding that its byte order mark states, else in the given one. */
public record TextSource(Location path, ReadOptions options) {
  private static final int BUFFER = 1 << 16;
  private static final String NO_CHARACTER = "\uffff";

  /** Parsers pass an IOException on, where they would wrap any other. */
  private static final class TooPacked extends IOException {
    private static final long serialVersionUID = 1;
  }

  /** Does some work on the text, and turns each failure to read it into what to tell the user. */
  <T> T read(IOFunction<Reader, T> work) {
    try (Reader text = open(CodingErrorAction.REPORT)) {
      return work.apply(text);
    } catch (UnreadableFileException e) {
      throw e.refusal(noBadRows());
    } catch (UncheckedIOException e) {
      throw failure(requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Reader open(CodingErrorAction onError) throws IOException {
    InputStream file = bytes(path);
    try {
      BOMInputStream bytes =
          BOMInputStream.builder()
              .setInputStream(file)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      CharsetDecoder decoder =
          (bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : options.encoding())
              .newDecoder();
      decoder.onMalformedInput(onError).onUnmappableCharacter(onError).replaceWith(NO_CHARACTER);
      return new InputStreamReader(bytes, decoder);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** A file's bytes, unpacked if it is gzipped or an archive. */
  static InputStream bytes(Location path) throws IOException {
    if (FileKind.of(path) == FileKind.ARCHIVE) {
      return Archive.bytes(path);
    }
    InputStream file = Storage.of(path).read(path);
    try {
      return FileKind.isGzipped(path) ? unpacked(file) : file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private static InputStream unpacked(InputStream file) throws IOException {
    BoundedInputStream packed = BoundedInputStream.builder().setInputStream(file).get();
    return new ProxyInputStream(new GZIPInputStream(packed, BUFFER)) {
      private long size;

      @Override
      protected void afterRead(int count) throws TooPacked {
        size += Math.max(count, 0);
        if (Limits.isTooPacked(packed.getCount(), size)) {
          throw new TooPacked();
        }
      }
    };
  }

  BadRows noBadRows() {
    return new BadRows(path.toString(), "line", options);
  }

  private VarveException failure(IOException e) {
    if (e instanceof CharacterCodingException) {
      return notText(firstUndecodedLine().stream().mapToObj(n -> " line " + n).collect(joining()));
    } else if (e instanceof TooPacked) {
      return VarveException.data(path + " " + Limits.TOO_PACKED, "unpack it, if that is right");
    } else if (e instanceof ZipException || e instanceof EOFException) {
      return VarveException.data(
          path + " is not a whole " + (FileKind.isGzipped(path) ? "gzip" : "zip") + " file",
          "copy or export it again, or correct its extension");
    }
    return VarveException.retry("cannot read " + path + ": " + e, e);
  }

  VarveException notText(String where) {
    return VarveException.data(
        path + where + " is not " + options.encoding() + " text",
        "give its encoding, such as %s or %s"
            .formatted(
                options.syntax().of(Option.ENCODING, "windows-1252"),
                options.syntax().of(Option.ENCODING, "UTF-16LE")));
  }

  /** A decoder fails a buffer at a time, so finding the line takes a second look. */
  private OptionalLong firstUndecodedLine() {
    try (var text = new LineNumberReader(open(CodingErrorAction.REPLACE))) {
      for (int c = text.read(); c >= 0; c = text.read()) {
        if (c == NO_CHARACTER.charAt(0)) {
          return OptionalLong.of(text.getLineNumber() + 1L);
        }
      }
      return OptionalLong.empty();
    } catch (IOException e) {
      return OptionalLong.empty();
    }
  }
}
