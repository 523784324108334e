package io.varve.spark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;

/** A file that Hadoop has opened for reading. */
final class HadoopChannel implements SeekableByteChannel {
  private final FSDataInputStream stream;
  private final ReadableByteChannel bytes;
  private final long size;

  HadoopChannel(FSDataInputStream stream, long size) {
    this.stream = stream;
    this.bytes = Channels.newChannel(stream);
    this.size = size;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return bytes.read(into);
  }

  @Override
  public long position() throws IOException {
    return stream.getPos();
  }

  @Override
  public SeekableByteChannel position(long position) throws IOException {
    stream.seek(position);
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long length) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return bytes.isOpen();
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
