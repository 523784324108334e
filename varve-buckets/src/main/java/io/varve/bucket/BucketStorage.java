package io.varve.bucket;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.bucket.ObjectStore.Action;
import io.varve.bucket.ObjectStore.Item;
import io.varve.storage.FileCache;
import io.varve.storage.FileInfo;
import io.varve.storage.InParallel;
import io.varve.storage.Storage;
import io.varve.storage.UnansweredException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.Guard;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Storage on any {@link ObjectStore}. A folder is a prefix that some key has. */
final class BucketStorage implements Storage {
  /** Keeps an empty folder in being. No listing shows it. */
  private static final String MARKER = ".varve-folder";

  private static final int PROBES = 3;

  private final Address address;
  private final ObjectStore store;
  private boolean honoursConditions;

  BucketStorage(Address address, ObjectStore store) {
    this.address = address;
    this.store = store;
  }

  private record Entry(Location location, Item item) implements FileInfo {
    @Override
    public boolean isFolder() {
      return item.isFolder();
    }

    @Override
    public boolean isFile() {
      return !item.isFolder();
    }

    @Override
    public long bytes() {
      return item.bytes();
    }

    /** Only a listing has fractions of a second. */
    @Override
    public Instant modified() {
      return item.modified().truncatedTo(ChronoUnit.SECONDS);
    }

    @Override
    public String stamp() {
      return item.bytes() + " " + item.version();
    }
  }

  private interface Request<T> {
    T send(String key) throws IOException;
  }

  /** A lack of rights is no {@code AccessDeniedException}, which callers would take for absence. */
  private <T> T ask(Action action, Location location, Request<T> request) throws IOException {
    try {
      return request.send(Address.key(location));
    } catch (Refusal refusal) {
      String fact =
          "cannot "
              + action.name().toLowerCase(Locale.ROOT)
              + " "
              + location
              + " ("
              + refusal.getMessage()
              + ")";
      if (refusal.lacksBucket() || (refusal.is(404) && action == Action.LIST)) {
        throw VarveException.usage(
            "there is no bucket " + address, "check its name and the endpoint, or create it");
      } else if (refusal.lacksCredentials()) {
        throw VarveException.usage(fact, store.credentials());
      } else if (refusal.is(403)) {
        throw VarveException.usage(
            fact,
            "grant " + store.permission(action) + " on " + address + "; or " + store.credentials());
      }
      throw refusal.is(404) ? new NoSuchFileException(location.toString()) : refusal;
    }
  }

  private List<Item> items(Location folder, int most) throws IOException {
    return ask(Action.LIST, folder, key -> store.list(prefix(key), most));
  }

  private static String prefix(String key) {
    return key.isEmpty() ? "" : key + "/";
  }

  @Override
  public List<FileInfo> list(Location folder) throws IOException {
    int start = prefix(Address.key(folder)).length();
    Map<String, FileInfo> found = new LinkedHashMap<>();
    for (Item item : items(folder, Integer.MAX_VALUE)) {
      String rest = item.key().substring(start);
      String name = rest.replaceFirst("/$", "");
      if (rest.isEmpty() || name.equals(MARKER)) {
        continue;
      } else if (name.matches("\\.{0,2}")) {
        throw VarveException.data(
            address + "/" + item.key() + " has an empty part, . or .. in its name",
            "move it to a plain name");
      }
      // Some tools mark a folder by an empty object of its name.
      found.merge(name, new Entry(folder.resolve(name), item), (a, b) -> a.isFolder() ? a : b);
    }
    return List.copyOf(found.values());
  }

  private Optional<Item> head(Location file) throws IOException {
    try {
      return file.names().isEmpty()
          ? Optional.empty()
          : Optional.of(ask(Action.READ, file, store::head));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<FileInfo> find(Location location) throws IOException {
    Optional<Item> item = head(location);
    if (item.filter(found -> found.bytes() > 0 || found.isFolder()).isEmpty()
        && (!items(location, 1).isEmpty() || location.names().isEmpty())) {
      item = Optional.of(Item.folder(Address.key(location)));
    }
    return item.map(found -> new Entry(location, found));
  }

  @Override
  public InputStream read(Location file, long offset, long length) throws IOException {
    try {
      return length == 0
          ? InputStream.nullInputStream()
          : ask(Action.READ, file, key -> new ResumedDownload(store, key, offset, length));
    } catch (Refusal refusal) {
      if (refusal.is(416)) {
        return InputStream.nullInputStream();
      }
      throw refusal;
    }
  }

  @Override
  public void put(Location file, Content content, Guard guard) throws IOException {
    try (Scratch scratch = scratch(file)) {
      Location whole = Location.of(scratch.folder()).resolve("content");
      scratch.disk().put(whole, content, guard);
      send(file, whole.toPath());
    }
  }

  @Override
  public void upload(Location file, Path finished) throws IOException {
    requireConditions(file.parent());
    send(file, finished);
  }

  private void send(Location file, Path content) throws IOException {
    ask(
        Action.WRITE,
        file,
        key -> {
          store.put(key, content);
          return true;
        });
  }

  /** After a lost reply, the repeated request meets the object that the first one made. */
  @Override
  public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
    requireConditions(file.parent());
    guard.check();
    try {
      if (ask(Action.WRITE, file, key -> store.putIfAbsent(key, content))
          || Arrays.equals(readAll(file), content)) {
        return;
      }
    } catch (IOException e) {
      throw new UnansweredException(e);
    } catch (VarveException refused) {
      // It may be only the repeated request that was refused.
      throw new UnansweredException(new IOException(refused.getMessage()));
    }
    throw new FileAlreadyExistsException(file.toString());
  }

  /** The check needs the right to write, so it waits for the first write. */
  @Override
  public void requireAtomicPut(Location lake) {}

  /** A third put allows for a DROP or a VACUUM that deletes the probe between the first two. */
  private synchronized void requireConditions(Location folder) throws IOException {
    if (honoursConditions) {
      return;
    }
    Location probe = folder.resolve(".varve-" + UUID.randomUUID() + ".tmp");
    try {
      for (int i = 0; i < PROBES && !honoursConditions; i++) {
        honoursConditions = !ask(Action.WRITE, probe, key -> store.putIfAbsent(key, new byte[1]));
      }
    } catch (Refusal refusal) {
      if (!refusal.is(501)) {
        throw refusal;
      }
    }
    try {
      remove(probe, Optional.empty());
    } catch (IOException | VarveException leftForVacuum) {
      // A writer need not have the right to delete.
    }
    if (!honoursConditions) {
      throw VarveException.usage(
          address
              + " does not honour a conditional put, so two writers could overwrite each other's commits",
          "upgrade its server, or keep the lake in another store");
    }
  }

  @Override
  public boolean delete(Location location) throws IOException {
    Optional<Item> item = head(location);
    if (item.filter(found -> !found.isFolder()).isPresent()) {
      remove(location, Optional.empty());
      return true;
    }
    String own = prefix(Address.key(location));
    List<Item> inner = location.names().isEmpty() ? List.of() : items(location, 3);
    if (!inner.stream()
        .allMatch(each -> each.key().equals(own) || each.key().equals(own + MARKER))) {
      return false;
    }
    for (Item marker : Stream.concat(inner.stream(), item.stream()).toList()) {
      remove(location, marker.key(), Optional.empty());
    }
    return !inner.isEmpty() || item.isPresent();
  }

  @Override
  public long deleteAll(List<FileInfo> files) throws IOException {
    return InParallel.map(
            files,
            file -> {
              remove(file.location(), Optional.empty());
              return file;
            })
        .size();
  }

  /** Not every store that speaks S3 heeds a condition on a delete, so it also looks first. */
  @Override
  public void deleteIfUnchanged(FileInfo listed) throws IOException {
    Optional<Item> now = head(listed.location());
    if (now.isPresent() && new Entry(listed.location(), now.get()).stamp().equals(listed.stamp())) {
      remove(listed.location(), Optional.of(now.get().version()));
    }
  }

  private void remove(Location file, Optional<String> version) throws IOException {
    remove(file, Address.key(file), version);
  }

  private void remove(Location named, String key, Optional<String> version) throws IOException {
    try {
      ask(
          Action.DELETE,
          named,
          unused -> {
            store.delete(key, version);
            return true;
          });
    } catch (NoSuchFileException ignored) {
      // The request may have arrived twice.
    } catch (Refusal refusal) {
      if (refusal.is(501) && version.isPresent()) {
        remove(named, key, Optional.empty());
      } else if (!refusal.is(412)) {
        throw refusal;
      }
    }
  }

  @Override
  public void copy(FileInfo file, Location to) throws IOException {
    ask(
        Action.WRITE,
        to,
        key -> {
          store.copy(((Entry) file).item(), key);
          return true;
        });
  }

  @Override
  public boolean isObjectStore() {
    return true;
  }

  @Override
  public void moveFolder(Location folder, Location to) throws IOException {
    throw new IOException("no bucket can move a folder at once");
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    put(folder.resolve(MARKER), out -> {}, Guard.NONE);
  }

  /** It keeps apart the processes of one user on one machine. */
  @Override
  public Optional<Lock> tryLock(Location file) throws IOException {
    return FileCache.tryLock(file);
  }
}
