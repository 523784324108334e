package io.varve.history.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.varve.files.FileFingerprint;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.PagedList.Page;
import io.varve.table.DeltaTable;
import io.varve.table.format.Json;
import io.varve.table.format.StoredJson;
import io.varve.table.log.Manifest;
import io.varve.table.log.State;
import io.varve.table.write.Transaction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores a {@link Ledger} so that a run writes little more than it changed, and reads only what it
 * looks at. Its long lists lie in pages, which later versions share. The records here are stored as
 * JSON, so the names of their components are part of the stored format.
 */
record LedgerPages(DeltaTable table) {
  private static final int PAGE_SIZE = 64;
  private static final int MOST_INLINE = 8;
  private static final String REST = "rest";

  /**
   * The state document of a ledger that has pages. One that has none is its own document.
   *
   * @param snapshots those after the last of their pages
   * @param rest the ledger without its snapshots, and without the passed files that are in pages
   */
  record Head(
      List<Page> snapshotPages,
      List<Entry> snapshots,
      List<Page> passedPages,
      @JsonProperty(REST) Ledger rest) {}

  /** A snapshot. If {@code parts} names a page, the snapshot itself has none. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Entry(Snapshot snapshot, @Nullable Page parts, @Nullable List<FileFingerprint> files) {}

  record SnapshotPage(List<Entry> snapshots) {}

  record PartPage(List<Part> parts) {}

  record PassedPage(List<Passed> passed) {}

  private record Split<T>(List<Page> pages, List<T> tail) {}

  Ledger read(String document) {
    if (Json.parse(document).filter(json -> json.has(REST)).isEmpty()) {
      return StoredJson.read(document, Ledger.class, table.name());
    }
    Head head = StoredJson.read(document, Head.class, table.name());
    return head.rest()
        .withLists(
            new PagedList<>(
                head.snapshotPages(),
                page -> snapshots(read(page, SnapshotPage.class).snapshots()),
                snapshots(head.snapshots())),
            new PagedList<>(
                head.passedPages(),
                page -> read(page, PassedPage.class).passed(),
                head.rest().passed()));
  }

  private <T extends Record> T read(Page page, Class<T> type) {
    return StoredJson.read(Manifest.text(table.files(), page.file()), type, table.name());
  }

  private List<Snapshot> snapshots(List<Entry> entries) {
    return entries.stream()
        .map(
            entry ->
                entry.parts() == null
                    ? entry.snapshot()
                    : entry
                        .snapshot()
                        .withParts(
                            new PagedParts(
                                entry.parts(),
                                page -> read(page, PartPage.class).parts(),
                                entry.files())))
        .toList();
  }

  /**
   * Writes the pages that are new, and returns the state that names them.
   *
   * @param stored the ledger of the version before, whose pages are kept where they still hold
   */
  State write(Ledger ledger, Ledger stored, Transaction commit) {
    List<Snapshot> all =
        ledger.snapshots().stream().map(snapshot -> withPagedParts(snapshot, commit)).toList();
    Split<Snapshot> snapshots =
        split(all, stored.snapshots(), some -> new SnapshotPage(entries(some)), commit);
    Split<Passed> passed = split(ledger.passed(), stored.passed(), PassedPage::new, commit);
    List<Page> pages =
        Stream.of(
                snapshots.pages().stream(),
                passed.pages().stream(),
                entries(all).stream().flatMap(entry -> Stream.ofNullable(entry.parts())))
            .flatMap(each -> each)
            .toList();
    return new State(
        StoredJson.write(
            pages.isEmpty()
                ? ledger
                : new Head(
                    snapshots.pages(),
                    entries(snapshots.tail()),
                    passed.pages(),
                    ledger.withLists(List.of(), passed.tail()))),
        Stream.concat(ledger.stateFiles().stream(), pages.stream().map(Page::file))
            .map(table::stateFile)
            .toList());
  }

  private static Snapshot withPagedParts(Snapshot snapshot, Transaction commit) {
    List<Part> parts = snapshot.parts();
    if (parts instanceof PagedParts || parts.size() <= MOST_INLINE) {
      return snapshot;
    }
    List<FileFingerprint> files = snapshot.files();
    return snapshot.withParts(
        new PagedParts(
            page(new PartPage(parts), parts.size(), commit),
            unused -> parts,
            files.size() <= MOST_INLINE ? files : null));
  }

  private static List<Entry> entries(List<Snapshot> snapshots) {
    return snapshots.stream()
        .map(
            snapshot ->
                snapshot.parts() instanceof PagedParts parts
                    ? new Entry(snapshot.withParts(List.of()), parts.page(), parts.files())
                    : new Entry(snapshot, null, null))
        .toList();
  }

  /**
   * Keeps each stored page whose elements are still there in a row, and makes pages of what lies
   * between.
   */
  private static <T> Split<T> split(
      List<T> all, List<T> stored, Function<List<T>, Record> content, Transaction commit) {
    IdentityHashMap<T, Map.Entry<Page, List<T>>> byFirst = new IdentityHashMap<>();
    if (stored instanceof PagedList<T> old) {
      old.pages().forEach(page -> byFirst.put(old.on(page).get(0), Map.entry(page, old.on(page))));
    }
    List<Page> pages = new ArrayList<>();
    int done = 0;
    for (int at = 0; at < all.size(); at = Math.max(at + 1, done)) {
      Map.Entry<Page, List<T>> kept = byFirst.get(all.get(at));
      if (kept != null
          && all.subList(at, Math.min(all.size(), at + kept.getKey().size()))
              .equals(kept.getValue())) {
        pages.addAll(pages(all.subList(done, at), content, commit));
        pages.add(kept.getKey());
        done = at + kept.getKey().size();
      }
    }
    int end = all.size() - (all.size() - done) % PAGE_SIZE;
    pages.addAll(pages(all.subList(done, end), content, commit));
    return new Split<>(pages, all.subList(end, all.size()));
  }

  /** The last page takes the remainder, so that a late snapshot does not get a page to itself. */
  private static <T> List<Page> pages(
      List<T> elements, Function<List<T>, Record> content, Transaction commit) {
    List<Page> pages = new ArrayList<>();
    for (int start = 0; start < elements.size(); ) {
      int end = elements.size() - start < 2 * PAGE_SIZE ? elements.size() : start + PAGE_SIZE;
      pages.add(page(content.apply(elements.subList(start, end)), end - start, commit));
      start = end;
    }
    return pages;
  }

  private static Page page(Record content, int size, Transaction commit) {
    return new Page(commit.writeStatePage(StoredJson.write(content)), size);
  }
}
