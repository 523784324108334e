package io.varve.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.varve.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** A local file that Kernel writes: a checkpoint or the pointer to it. It appears whole or not. */
record NioOutputFile(Path file, Storage storage, Storage.Guard guard) implements OutputFile {
  @Override
  public String path() {
    return NioFileIO.name(file);
  }

  @Override
  public PositionOutputStream create(boolean putIfAbsent) {
    return new PositionOutputStream() {
      private final ByteArrayOutputStream content = new ByteArrayOutputStream();
      private boolean closed;

      @Override
      public long getPos() {
        return content.size();
      }

      @Override
      public void write(int value) {
        content.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        content.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          put(content.toByteArray(), !putIfAbsent);
        }
      }
    };
  }

  @Override
  public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
      throws IOException {
    try (lines) {
      StringBuilder text = new StringBuilder();
      lines.forEachRemaining(line -> text.append(line).append('\n'));
      put(text.toString().getBytes(UTF_8), overwrite);
    }
  }

  void put(byte[] content, boolean overwrite) throws IOException {
    if (overwrite) {
      storage.replace(file, content, guard);
    } else {
      storage.putIfAbsent(file, content, guard);
    }
  }
}
