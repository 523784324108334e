package io.varve.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import io.varve.files.options.ListedFile;
import io.varve.files.text.FinalLineEnd;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A source file's path and a fingerprint of its content when it was read. It is stored as JSON.
 *
 * @param checksum SHA-256 of its bytes, in hex
 * @param stamp its size and times. While they stay the same, it need not be read to know its
 *     checksum.
 * @param folders the columns that its folders gave it; null if it {@link #isLenient}
 * @param ended whether it is text that ends with a line end; null if it is not text, or not known
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FileFingerprint(
    String path,
    String checksum,
    String stamp,
    @Nullable Map<String, @Nullable String> folders,
    @Nullable Boolean ended) {
  private static final String UNNAMED = "(erased)";

  /** Looks at a file, given earlier deliveries from the same path. It has no folder columns yet. */
  public static FileFingerprint of(ListedFile listed, Collection<FileFingerprint> earlier) {
    return of(listed, earlier, () -> {});
  }

  /** The same, with something to do first if the file has to be read. */
  public static FileFingerprint of(
      ListedFile listed, Collection<FileFingerprint> earlier, Runnable beforeReading) {
    Location file = listed.path();
    FileInfo info = listed.info().filter(FileInfo::isFile).orElseGet(() -> look(file));
    String stamp = info.stamp();
    return earlier.stream()
        .filter(delivery -> delivery.stamp().equals(stamp))
        .findFirst()
        .map(same -> same.in(Map.of()))
        .orElseGet(
            () -> {
              beforeReading.run();
              return new FileFingerprint(
                  file.toString(),
                  checksum(file),
                  stamp,
                  Map.of(),
                  FinalLineEnd.of(file, info.bytes()).orElse(null));
            });
  }

  /** The same, in folders that give these columns. */
  public FileFingerprint in(Map<String, @Nullable String> columns) {
    return new FileFingerprint(path, checksum, stamp, columns, ended);
  }

  /** The same, known by hashes in place of a path and folders that may name an erased key. */
  public FileFingerprint unnamed() {
    return new FileFingerprint(
        UNNAMED + " " + digest(path),
        checksum,
        stamp,
        Map.of(UNNAMED, digest(new TreeMap<>(folderColumns()).toString())),
        ended);
  }

  private static String digest(String text) {
    return DigestUtils.sha256Hex(text);
  }

  public Location file() {
    return Location.of(path);
  }

  /**
   * Whether a release read it that had no folder columns, kept the order of JSON keys, and refused
   * less. To compare it with what was loaded, it must be read in that way again.
   */
  @JsonIgnore
  public boolean isLenient() {
    return folders == null;
  }

  public boolean holdsJson() {
    return FileKind.named(path).isJson();
  }

  /** In bytes. */
  public long size() {
    return Long.parseLong(stamp.substring(0, stamp.indexOf(' ')));
  }

  public Map<String, @Nullable String> folderColumns() {
    return requireNonNullElse(folders, Map.of());
  }

  /** Whether it ended with a line end, if that was noted or the file is still there to tell. */
  public Optional<Boolean> endsWithLineEnd() {
    return ended == null && Storage.isFile(file()) && isUnchanged()
        ? FinalLineEnd.of(file(), size())
        : Optional.ofNullable(ended);
  }

  /**
   * Whether another file gives the rows that this one gave. One that was moved out of its folders
   * still does.
   */
  public boolean hasRowsOf(FileFingerprint other, Predicate<String> isIgnored) {
    if (folderColumns().containsKey(UNNAMED)) {
      return checksum.equals(other.checksum)
          && (path.equals(other.unnamed().path) || folderColumns().equals(other.unnamed().folders));
    }
    Map<String, @Nullable String> own = new HashMap<>(folderColumns());
    Map<String, @Nullable String> others = new HashMap<>(other.folderColumns());
    own.keySet().removeIf(isIgnored);
    others.keySet().removeIf(isIgnored);
    return checksum.equals(other.checksum)
        && (isLenient()
            || path.equals(other.path)
            || own.equals(others)
            || (own.entrySet().containsAll(others.entrySet()) && !Storage.exists(file())));
  }

  /** Refuses a file that was still being written while it was read. */
  public void checkUnchanged() {
    if (!isUnchanged()) {
      throw VarveException.retry(
          path + " changed while it was being read; nothing was written", null);
    }
  }

  private boolean isUnchanged() {
    return look(file()).stamp().equals(stamp);
  }

  private static FileInfo look(Location file) {
    try {
      return Storage.of(file)
          .find(file)
          .orElseThrow(() -> new NoSuchFileException(file.toString()));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static String checksum(Location file) {
    try (InputStream bytes = Storage.of(file).read(file)) {
      MessageDigest digest = DigestUtils.getSha256Digest();
      byte[] buffer = new byte[1 << 17];
      for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
        digest.update(buffer, 0, count);
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static VarveException unreadable(Location file, IOException cause) {
    return VarveException.retry("cannot read " + file + ": " + cause, cause);
  }
}
