package io.varve.table.log;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.varve.Location;
import io.varve.storage.FileInfo;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Shows Kernel one listing of a log, so that it looks nothing up itself. The only file that it may
 * write is a checkpoint, which goes to memory.
 */
record KernelFiles(TableFolder table, LogListing listing, ByteArrayOutputStream written)
    implements FileIO {
  /** A checkpoint up to this size is read in one request. */
  private static final long WHOLE_BYTES = 16L << 20;

  /** Kernel's name for a location. It looks like a URI, but nothing in it is escaped. */
  static String name(Location location) {
    return location.isLocal() ? "file:" + location : location.toString();
  }

  /** Kernel knows an absent file only by this older exception. */
  static FileNotFoundException missing(Location file) {
    return new FileNotFoundException(file + " is missing");
  }

  private static FileStatus status(FileInfo file) {
    return FileStatus.of(name(file.location()), file.bytes(), file.modified().toEpochMilli());
  }

  private boolean isListed(Location file) {
    return file.parent().equals(table.log().folder());
  }

  private FileInfo info(Location file) throws IOException {
    return (isListed(file)
            ? Optional.ofNullable(listing.files().get(file.name()))
            : table.storageOf(file).find(file))
        .orElseThrow(() -> missing(file));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String first) {
    return Utils.toCloseableIterator(
        listing.files().tailMap(Location.of(first).name()).values().stream()
            .filter(file -> file.isFile() || file.isFolder())
            .map(KernelFiles::status)
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String name) throws IOException {
    // Kernel asks after the file that it has just written.
    return written.size() > 0
        ? FileStatus.of(name, written.size(), 0)
        : status(info(Location.of(name)));
  }

  @Override
  public InputFile newInputFile(String name, long size) {
    Location file = Location.of(name);
    return new InputFile() {
      private @Nullable FileInfo known;

      private FileInfo found() throws IOException {
        if (known == null) {
          known = info(file);
        }
        return known;
      }

      @Override
      public long length() throws IOException {
        return found().bytes();
      }

      @Override
      public String path() {
        return name(file);
      }

      @Override
      public KernelStream newStream() throws IOException {
        boolean entry = file.name().endsWith(".json");
        try {
          if (!entry && length() > WHOLE_BYTES) {
            return KernelStream.of(table.storageOf(file), file);
          }
          byte[] content =
              isListed(file) ? table.log().content(found()) : table.storageOf(file).readAll(file);
          return KernelStream.of(file, entry ? withoutBlankLines(content) : content);
        } catch (NoSuchFileException e) {
          throw missing(file);
        }
      }
    };
  }

  /** Spark skips them, and Kernel fails at them. */
  private static byte[] withoutBlankLines(byte[] entry) {
    byte[] kept = new byte[entry.length];
    int count = 0;
    boolean inLine = false;
    for (byte next : entry) {
      if (inLine || !Character.isWhitespace(next)) {
        inLine = next != '\n' && next != '\r';
        kept[count++] = next;
      }
    }
    return count == kept.length ? kept : Arrays.copyOf(kept, count);
  }

  @Override
  public OutputFile newOutputFile(String name) {
    return new OutputFile() {
      @Override
      public String path() {
        return name;
      }

      @Override
      public PositionOutputStream create(boolean putIfAbsent) {
        return new PositionOutputStream() {
          @Override
          public long getPos() {
            return written.size();
          }

          @Override
          public void write(int value) {
            written.write(value);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            written.write(bytes, offset, length);
          }
        };
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) {
        throw notForKernel(name);
      }
    };
  }

  @Override
  public String resolvePath(String name) {
    return name(Location.of(name));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String name) {
    throw notForKernel(name);
  }

  @Override
  public boolean delete(String name) {
    throw notForKernel(name);
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw notForKernel(to);
  }

  private static UnsupportedOperationException notForKernel(String name) {
    return new UnsupportedOperationException("Kernel may not change " + name);
  }
}
