package io.varve.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.storage.UnansweredException;
import io.varve.table.format.CommitInfo;
import io.varve.table.format.Json;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table's log. It remembers its last listing, and reads a file once for as long as
 * the listings show it unchanged. Safe to share between threads.
 */
public final class Log {
  private final Location folder;
  private final Storage storage;
  private final Map<List<String>, SoftReference<byte[]>> contents = new ConcurrentHashMap<>();
  private volatile @Nullable LogListing listing;
  private volatile boolean everListed;

  /** What became of an attempt to put an entry. */
  public sealed interface Outcome {
    /**
     * @param trouble a failure that came after the entry had appeared
     */
    record Landed(Optional<IOException> trouble) implements Outcome {}

    record Lost() implements Outcome {}

    record Failed(IOException cause) implements Outcome {}

    record Unknown(IOException cause) implements Outcome {}
  }

  Log(Location folder, Storage storage) {
    this.folder = folder;
    this.storage = storage;
  }

  public Location folder() {
    return folder;
  }

  public Location entry(long version) {
    return folder.resolve(LogListing.entryName(version));
  }

  public Location checkpoint(long version) {
    return folder.resolve(LogListing.checkpointName(version));
  }

  public Location lastCheckpoint() {
    return folder.resolve(LogListing.LAST_CHECKPOINT);
  }

  /** Lists the folder as it is now. */
  public LogListing list() {
    try {
      LogListing now = LogListing.of(storage.list(folder));
      listing = now;
      everListed = true;
      return now;
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + folder + ": " + e, e);
    }
  }

  /** The last listing, with any entry put from here since. Without one, it lists the folder. */
  public LogListing listed() {
    LogListing last = listing;
    return last == null ? list() : last;
  }

  /** Lists the log, and reads its newest entry for later. */
  public Optional<List<JsonNode>> readNewest() {
    return listed().newest().flatMap(this::actions);
  }

  public boolean wasEverListed() {
    return everListed;
  }

  /** Makes {@link #listed} list again. */
  public void forgetListing() {
    listing = null;
  }

  /** The bytes of a listed file, which the caller must not modify. */
  byte[] content(FileInfo file) throws IOException {
    List<String> key = List.of(file.name(), file.stamp());
    SoftReference<byte[]> known = contents.get(key);
    byte[] content = known == null ? null : known.get();
    if (content == null) {
      content = storage.readAll(file.location());
      contents.put(key, new SoftReference<>(content));
    }
    return content;
  }

  /** An entry's actions, or empty if it has been cleaned up. */
  public Optional<List<JsonNode>> actions(long version) {
    try {
      Optional<FileInfo> listed = Optional.ofNullable(listing).flatMap(all -> all.entry(version));
      byte[] content = listed.isPresent() ? content(listed.get()) : storage.readAll(entry(version));
      return Optional.of(
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(content))
              .toString()
              .lines()
              .filter(line -> !line.isBlank())
              .<JsonNode>map(line -> Json.parse(line).orElseThrow(() -> damaged(version)))
              .toList());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (CharacterCodingException e) {
      throw damaged(version);
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + entry(version) + ": " + e, e);
    }
  }

  private VarveException damaged(long version) {
    return VarveException.data(
        entry(version) + " has a line that is not JSON", "restore it from a backup");
  }

  /** When an entry with these actions was committed. A copied file has the time of the copy. */
  public Instant time(long version, List<JsonNode> actions) throws IOException {
    Optional<Instant> stated = CommitInfo.of(actions).time();
    return stated.isPresent() ? stated.get() : modified(version);
  }

  /** When an entry's file was written, by the storage's clock. */
  public Instant modified(long version) throws IOException {
    return listed()
        .entry(version)
        .filter(FileInfo::isFile)
        .orElseThrow(() -> new NoSuchFileException(entry(version).toString()))
        .modified();
  }

  /** Says that the log lacks a version, and which it has. */
  public String lacks(long version) {
    return "the log of %s has no version %s%s"
        .formatted(
            folder.parent().name(),
            version,
            list()
                .versions()
                .map(all -> ", only versions " + all.first() + " to " + all.last())
                .orElse(""));
  }

  /**
   * Puts an entry if it is absent.
   *
   * @param content differs from that of any other attempt
   */
  public Outcome put(long version, byte[] content, Storage.Guard guard) {
    try {
      storage.putIfAbsent(entry(version), content, guard);
      if (storage.isObjectStore() && isOrphan(version)) {
        forgetListing();
        withdraw(version, content);
        return new Outcome.Unknown(new IOException("the table was dropped or renamed meanwhile"));
      }
      remember(new OwnEntry(entry(version), content.length, Instant.now()), content);
      return new Outcome.Landed(Optional.empty());
    } catch (IOException failure) {
      forgetListing();
      // Even "already exists" proves nothing: a network disk may have repeated our own request.
      try {
        return Arrays.equals(storage.readAll(entry(version)), content)
            ? new Outcome.Landed(Optional.of(failure))
            : new Outcome.Lost();
      } catch (NoSuchFileException absent) {
        return failure instanceof UnansweredException
            ? new Outcome.Unknown(failure)
            : new Outcome.Failed(failure);
      } catch (IOException unreadable) {
        failure.addSuppressed(unreadable);
        return new Outcome.Unknown(failure);
      }
    }
  }

  /**
   * Whether the table was dropped between the guard and the put of an entry. A bucket cannot tie
   * the two together, so this looks whether the entry before is still the one that the guard
   * listed.
   */
  private boolean isOrphan(long version) throws IOException {
    Optional<FileInfo> before =
        Optional.ofNullable(listing)
            .flatMap(all -> all.entry(version - 1))
            .filter(entry -> !(entry instanceof OwnEntry));
    try {
      return before.isPresent()
          && storage
              .find(before.get().location())
              .map(now -> !now.stamp().equals(before.get().stamp()))
              .orElseGet(() -> list().firstEntryFor(version).isEmpty());
    } catch (VarveException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void withdraw(long version, byte[] content) throws IOException {
    Optional<FileInfo> own = storage.find(entry(version));
    if (own.isPresent() && Arrays.equals(storage.readAll(entry(version)), content)) {
      storage.deleteIfUnchanged(own.get());
    }
  }

  /** Adds an entry to the listing that its guard has just made, so that neither is read back. */
  private void remember(FileInfo entry, byte[] content) {
    LogListing last = listing;
    if (last != null) {
      NavigableMap<String, FileInfo> files = new TreeMap<>(last.files());
      files.put(entry.name(), entry);
      contents.put(List.of(entry.name(), entry.stamp()), new SoftReference<>(content));
      listing = new LogListing(files);
    }
  }

  /** An entry that was put from here. No later listing has its stamp. */
  private record OwnEntry(Location location, long bytes, Instant modified) implements FileInfo {
    @Override
    public boolean isFolder() {
      return false;
    }

    @Override
    public boolean isFile() {
      return true;
    }

    @Override
    public String stamp() {
      return bytes + " put at " + modified;
    }
  }
}
