package io.varve.files.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Location;
import io.varve.files.options.Exclusions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileListingTest {
  @TempDir Path folder;

  private void touch(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.createFile(folder.resolve(name));
    }
  }

  private List<String> listed(String name, String... excluded) {
    return FileListing.under(Location.of(folder.resolve(name)), new Exclusions(List.of(excluded)))
        .files()
        .stream()
        .map(file -> folder.relativize(file.path().toPath()).toString())
        .toList();
  }

  @Test
  void listsSnapshotsInOrderAndPassesOverTheRest() throws IOException {
    touch("_in/b.CSV", "_in/a/x.parquet", "_in/c.tsv.gz", "_in/d.xlsx", "_in/e.jsonl");
    touch(
        "_in/notes.txt", "_in/.b.csv", "_in/~$d.xlsx", "_in/_temporary/0/x.csv", "_in/.git/x.csv");
    touch("_in/lake/h/_delta_log/0.json", "_in/lake/h/part-0.parquet");
    assertThat(listed("_in"))
        .containsExactly(
            "_in/a/x.parquet", "_in/b.CSV", "_in/c.tsv.gz", "_in/d.xlsx", "_in/e.jsonl");
    assertThat(listed("_in/notes.txt")).containsExactly("_in/notes.txt");
  }

  @Test
  void followsLinksButNotInCircles() throws IOException {
    touch("in/a.csv", "archive/b.csv");
    Files.createSymbolicLink(folder.resolve("in/old"), folder.resolve("archive"));
    Files.createSymbolicLink(folder.resolve("in/self"), folder.resolve("in"));
    assertThat(listed("in")).containsExactly("in/a.csv", "in/old/b.csv");
  }

  @Test
  void refusesMissingPathsAndDeltaTables() throws IOException {
    touch("t/_delta_log/0.json", "t/part-0.parquet");
    assertThatThrownBy(() -> listed("nowhere")).hasMessageContaining("no file or folder");
    assertThatThrownBy(() -> listed("t")).hasMessageContaining("is a Delta table");
  }

  @Test
  void excludesFilesAndFoldersByNameOrByTheEndOfTheirPath() throws IOException {
    touch(
        "in/a.csv",
        "in/latest.csv",
        "in/tmp/b.csv",
        "in/old/c.csv",
        "in/new/c.csv",
        "in/d[1].csv",
        "in/_k=1/e.csv");
    assertThat(listed("in", "latest*", "tmp/", "old/*.csv", "d[1].csv", "in"))
        .containsExactly("in/_k=1/e.csv", "in/a.csv", "in/new/c.csv");
    assertThat(listed("in/latest.csv", "latest*")).isEmpty();
  }
}
