package io.varve.engine.parquet;

import static java.util.Objects.requireNonNull;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Where the files of one write go. Each gets its final name at once: the prefix, a UUID and the
 * suffix. The UUIDs of a write start alike, so that the files of a failed attempt can be found.
 *
 * @param folders the folder of each group of rows
 * @param staging an unused location for {@link Storage#scratch}
 * @param created is told of each file before it is uploaded, or after an engine has written it
 */
public record FileTarget(
    Storage storage,
    Map<Long, Location> folders,
    Names names,
    Location staging,
    Consumer<Location> created) {

  /** Makes up file names. It can be sent to a cluster's tasks. */
  public record Names(String prefix, long write, String suffix) implements Serializable {
    public Names(String prefix, String suffix) {
      this(prefix, UUID.randomUUID().getMostSignificantBits(), suffix);
    }

    public String next() {
      return prefix + new UUID(write, UUID.randomUUID().getLeastSignificantBits()) + suffix;
    }

    /** Whether {@link #next} may have given a name. */
    public boolean includes(String name) {
      String id = new UUID(write, 0).toString();
      return name.startsWith(prefix + id.substring(0, id.lastIndexOf("-0000-")));
    }
  }

  /** Parquet files in one folder, for rows of so many groups, which are numbered from 0. */
  public static FileTarget in(Location folder, int groups) {
    return new FileTarget(
        Storage.of(folder),
        LongStream.range(0, groups)
            .boxed()
            .collect(Collectors.toMap(group -> group, group -> folder)),
        new Names("part-", ".parquet"),
        folder.resolve(".staging-" + UUID.randomUUID()),
        file -> {});
  }

  public Location folder(long group) {
    return requireNonNull(folders.get(group));
  }

  /** Hands a file that is finished in a scratch folder to storage, and returns its location. */
  public Location upload(long group, Path finished) throws IOException {
    Location file = folder(group).resolve(names.next());
    created.accept(file);
    storage.upload(file, finished);
    return file;
  }

  public VarveException failure(IOException cause) {
    return VarveException.retry("cannot write to " + this + ": " + cause, cause);
  }

  @Override
  public String toString() {
    return folders.values().stream().min(Comparator.naturalOrder()).orElse(staging).toString();
  }
}
