package io.varve.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.Track;
import io.varve.Type;
import io.varve.bucket.Servers.Kind;
import io.varve.storage.FileInfo;
import io.varve.storage.InParallel;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every kind of storage must do. */
@ParameterizedClass
@EnumSource(Kind.class)
class StorageContractTest {
  @Parameter Kind kind;
  @TempDir Path folder;
  private Location top;
  private Storage storage;

  @BeforeEach
  void open() {
    top = Servers.bucket(kind, folder);
    storage = Storage.of(top);
  }

  private Location put(String name, String text) throws IOException {
    storage.put(top.resolve(name), out -> out.write(text.getBytes(UTF_8)), Storage.Guard.NONE);
    return top.resolve(name);
  }

  private String read(Location file, long offset, long length) throws IOException {
    try (InputStream in = storage.read(file, offset, length)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void readsRangesThatEndEarly() throws IOException {
    Location file = put("a", "0123456789");
    assertThat(
            List.of(
                read(file, 2, 3),
                read(file, 8, 5),
                read(file, 7, Long.MAX_VALUE),
                read(file, 10, 1),
                read(file, 3, 0)))
        .containsExactly("234", "89", "789", "", "");
    assertThat(storage.readAll(put("empty", ""))).isEmpty();
    assertThatThrownBy(() -> storage.readAll(top.resolve("b")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void aListingAndALookAgreeOnAnyName() throws IOException {
    List<String> names = List.of("a b+c", "k=50%25", "ü#?&'.csv", "x:y");
    for (String name : names) {
      put("d/" + name + "/" + name, name);
      FileInfo listed = storage.list(top.resolve("d/" + name)).get(0);
      FileInfo found = storage.find(listed.location()).orElseThrow();
      assertThat(listed.name()).isEqualTo(name);
      assertThat(found.stamp())
          .isEqualTo(listed.stamp())
          .startsWith(name.getBytes(UTF_8).length + " ");
      assertThat(found.modified()).isEqualTo(listed.modified());
      storage.copy(listed, top.resolve("copies/" + name));
      assertThat(read(top.resolve("copies/" + name), 0, 99)).isEqualTo(name);
    }
    put("d2", "");
    assertThat(storage.list(top.resolve("d")))
        .allMatch(FileInfo::isFolder)
        .extracting(FileInfo::name)
        .containsExactlyInAnyOrderElementsOf(names);
    assertThat(storage.list(top.resolve("none"))).isEmpty();
    assertThat(storage.find(top.resolve("cop"))).isEmpty();
  }

  @Test
  void aListingHasEveryPage() throws IOException {
    InParallel.map(IntStream.range(0, 1003).boxed().toList(), i -> put("many/" + i, ""));
    assertThat(storage.deleteAll(storage.list(top.resolve("many")))).isEqualTo(1003);
    assertThat(storage.list(top.resolve("many"))).isEmpty();
  }

  @Test
  void ofEightWritersOneWins() throws IOException {
    for (int round = 0; round < 10; round++) {
      Location file = top.resolve("log/" + round);
      List<Integer> winners =
          InParallel.map(
              IntStream.range(0, 8).boxed().toList(),
              writer -> {
                try {
                  storage.putIfAbsent(file, new byte[] {writer.byteValue()}, Storage.Guard.NONE);
                  return writer;
                } catch (FileAlreadyExistsException lost) {
                  return -1;
                }
              });
      assertThat(winners)
          .filteredOn(writer -> writer >= 0)
          .containsExactly((int) storage.readAll(file)[0]);
    }
    assertThat(storage.list(top.resolve("log"))).hasSize(10);
  }

  @Test
  void aFailedPutLeavesTheOldFile() throws IOException {
    Location file = put("a", "old");
    assertThatThrownBy(
            () ->
                storage.put(
                    file,
                    out -> {
                      out.write(1);
                      throw new IOException("half");
                    },
                    Storage.Guard.NONE))
        .hasMessage("half");
    assertThatThrownBy(
            () ->
                storage.putIfAbsent(
                    top.resolve("b"),
                    new byte[1],
                    () -> {
                      throw new IllegalStateException("guard");
                    }))
        .hasMessage("guard");
    assertThat(storage.list(top)).hasSize(1);
    assertThat(read(file, 0, 9)).isEqualTo("old");
  }

  @Test
  void onlyWhatIsEmptyOrUnchangedIsDeleted() throws IOException {
    storage.createFolder(top.resolve("s"));
    assertThat(Storage.isFolder(top.resolve("s"))).isTrue();
    assertThat(storage.list(top.resolve("s"))).isEmpty();
    FileInfo old = storage.find(put("s/a", "1")).orElseThrow();
    storage.deleteIfUnchanged(storage.find(put("s/b", "1")).orElseThrow());
    put("s/a", "22");
    storage.deleteIfUnchanged(old);
    assertThat(storage.delete(top.resolve("s"))).isFalse();
    assertThat(storage.delete(top.resolve("s/b"))).isFalse();
    assertThat(storage.deleteTree(top.resolve("s"))).isEqualTo(1);
    assertThat(storage.list(top)).isEmpty();
  }

  @Test
  void aBigFileGoesUpInParts() throws IOException {
    byte[] content = new byte[2 * ObjectStore.PART_BYTES + 7];
    new Random(1).nextBytes(content);
    storage.upload(top.resolve("big"), Files.write(folder.resolve("finished"), content));
    assertThat(Arrays.mismatch(storage.readAll(top.resolve("big")), content)).isEqualTo(-1);
  }

  @Test
  void holdsALakeFromItsSourcesToItsResults() throws IOException {
    put("in/2026-01-31.csv", "id,city\n1,Oslo\n2,Lima\n");
    try (Lake lake = Lake.open(top.resolve("lake"), Settings.defaults())) {
      lake.track(Track.of("h").from(top.resolve("in")).key("id"));
      lake.sql(
          "CREATE SCHEMA s; CREATE MATERIALIZED VIEW s.v REFRESH POLICY INCREMENTAL STRICT PARTITIONED BY (city) AS SELECT city, max(id) AS id FROM h WHERE isactive GROUP BY city");
      Export.to(top.resolve("in/2026-02-28.parquet"))
          .write(
              List.of(new Column("id", Type.STRING), new Column("city", Type.STRING)),
              lake.sql(
                  "SELECT * FROM VALUES ('1', 'São Paulo/50%'), ('2', 'Lima') AS t(id, city)"));
      lake.sql("ALTER HISTORY h RENAME TO people");
      lake.refresh();
      lake.sql(
          "CREATE TABLE linked USING DELTA LOCATION '"
              + top.resolve("lake/s/v")
              + "'; ALTER TABLE linked RENAME TO l");
      assertThat(lake.sql("SELECT city FROM l ORDER BY id"))
          .extracting(row -> row.get(0))
          .containsExactly("São Paulo/50%", "Lima");
      assertThat(lake.verify()).hasSize(2).allMatch(each -> each.problems().isEmpty());
      lake.sql("ALTER HISTORY people ERASE WHERE id = '2' PURGE");
      assertThat(lake.sql("SELECT id FROM s.v")).hasSize(1);
      lake.sql("DROP TABLE l; DROP SCHEMA s CASCADE; DROP HISTORY people");
      assertThat(storage.list(top.resolve("lake")))
          .extracting(FileInfo::name)
          .isSubsetOf("_varve", "varve_batches");
    }
  }
}
