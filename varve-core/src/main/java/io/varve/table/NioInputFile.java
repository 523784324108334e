package io.varve.table;

import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A local file that Kernel reads. */
record NioInputFile(Path file) implements InputFile {
  @Override
  public long length() throws IOException {
    return Files.size(file);
  }

  @Override
  public String path() {
    return NioFileIO.name(file);
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    RandomAccessFile content = new RandomAccessFile(file.toFile(), "r");
    return new SeekableInputStream() {
      @Override
      public long getPos() throws IOException {
        return content.getFilePointer();
      }

      @Override
      public void seek(long position) throws IOException {
        content.seek(position);
      }

      @Override
      public int read() throws IOException {
        return content.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return content.read(into, offset, length);
      }

      @Override
      public void readFully(byte[] into, int offset, int length) throws IOException {
        content.readFully(into, offset, length);
      }

      @Override
      public void close() throws IOException {
        content.close();
      }
    };
  }
}
