package io.varve.files;

import io.varve.Location;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;

/**
 * A file, and what it held when it was read.
 *
 * @param checksum SHA-256 of its bytes, in hex
 * @param stamp its size and times. While they stay the same, it need not be read to know its
 *     checksum.
 */
public record Delivery(String path, String checksum, String stamp) {
  /** Looks at a file, given earlier deliveries from the same path. */
  public static Delivery of(Path file, Collection<Delivery> earlier) {
    String stamp = stamp(file);
    return earlier.stream()
        .filter(delivery -> delivery.stamp().equals(stamp))
        .findFirst()
        .orElseGet(() -> new Delivery(file.toString(), checksum(file), stamp));
  }

  public Path file() {
    return Location.parse(path);
  }

  /** Refuses a file that was still being written while it was read. */
  public void checkUnchanged() {
    if (!stamp(file()).equals(stamp)) {
      throw VarveException.retry(
          path + " changed while it was being read; nothing was written", null);
    }
  }

  private static String stamp(Path file) {
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      // Copying tools preserve the modification time, but none can set the time of the last change.
      boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
      return facts.size()
          + " "
          + facts.lastModifiedTime()
          + " "
          + (unix ? Files.getAttribute(file, "unix:ctime") : facts.creationTime());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static String checksum(Path file) {
    try (ReadableByteChannel bytes = Files.newByteChannel(file)) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      ByteBuffer buffer = ByteBuffer.allocate(1 << 17);
      while (bytes.read(buffer.clear()) >= 0) {
        digest.update(buffer.flip());
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw unreadable(file, e);
    } catch (NoSuchAlgorithmException e) {
      throw VarveException.bug("this JVM lacks SHA-256", e);
    }
  }

  private static VarveException unreadable(Path file, IOException cause) {
    return VarveException.retry("cannot read " + file + ": " + cause, cause);
  }
}
