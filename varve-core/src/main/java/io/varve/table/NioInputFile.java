package io.varve.table;

import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that Kernel reads. */
record NioInputFile(Path file) implements InputFile {
  @Override
  public long length() throws IOException {
    return Files.size(file);
  }

  @Override
  public String path() {
    return NioFileIO.name(file);
  }

  private SeekableByteChannel open() throws IOException {
    try {
      return Files.newByteChannel(file);
    } catch (NoSuchFileException e) {
      // Kernel knows an absent file only by this older exception.
      throw new FileNotFoundException(file + " is missing");
    }
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    SeekableByteChannel content = open();
    boolean entry = file.toString().endsWith(".json");
    return new SeekableInputStream() {
      private boolean inLine;

      @Override
      public long getPos() throws IOException {
        return content.position();
      }

      @Override
      public void seek(long position) throws IOException {
        content.position(position);
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        do {
          count = content.read(ByteBuffer.wrap(into, offset, length));
          count = entry && count > 0 ? withoutBlankLines(into, offset, count) : count;
        } while (count == 0 && length > 0);
        return count;
      }

      /** Spark passes over them, and Kernel fails. It reads an entry from its start to its end. */
      private int withoutBlankLines(byte[] bytes, int offset, int count) {
        int kept = 0;
        for (int i = offset; i < offset + count; i++) {
          if (inLine || !Character.isWhitespace(bytes[i])) {
            inLine = bytes[i] != '\n' && bytes[i] != '\r';
            bytes[offset + kept++] = bytes[i];
          }
        }
        return kept;
      }

      @Override
      public void readFully(byte[] into, int offset, int length) throws IOException {
        if (readNBytes(into, offset, length) < length) {
          throw new EOFException(file + " is cut short");
        }
      }

      @Override
      public void close() throws IOException {
        content.close();
      }
    };
  }
}
