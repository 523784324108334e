package io.varve.history.source;

import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.files.FileFingerprint;
import io.varve.files.listing.FileListing;
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import io.varve.history.definition.RunOptions;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.storage.Storage;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files and folders that a history follows. */
record FollowedPaths(RunContext context) {
  /** Lists the files under those paths, each once. */
  Checked<FileListing> list() {
    List<Problems> missing = new ArrayList<>();
    RunOptions runOptions = context.runOptions();
    List<Location> roots =
        runOptions.asOf() != null || runOptions.once()
            ? runOptions.paths()
            : context.definition().paths().stream().map(Location::of).toList();
    // A file that is given its time is plainly wanted.
    Exclusions exclusions =
        runOptions.asOf() != null && !Storage.isFolder(roots.get(0))
            ? Exclusions.NONE
            : context.definition().loading().given().exclusions();
    Set<Location> given = Set.copyOf(runOptions.paths());
    Set<String> seen = context.ledger().files().map(FileFingerprint::path).collect(toSet());
    Map<Location, ListedFile> files = new LinkedHashMap<>();
    Map<Location, ListedFile> others = new LinkedHashMap<>();
    List<Location> gone = new ArrayList<>();
    for (Location root : roots) {
      FileListing listing = FileListing.find(root, exclusions).orElse(null);
      if (listing != null) {
        listing.files().forEach(file -> files.putIfAbsent(file.path(), file));
        listing.others().forEach(file -> others.putIfAbsent(file.path(), file));
      } else if (given.contains(root)) {
        missing.add(Problems.usage("there is no file or folder " + root, "check the path"));
      } else if (!seen.contains(root.toString()) && !exclusions.exclude(root)) {
        gone.add(root);
      }
    }
    if (!gone.isEmpty()) {
      reportGone(gone, !given.isEmpty() || roots.stream().anyMatch(Storage::isFolder));
    }
    others.keySet().removeAll(files.keySet());
    return Checked.of(
        new FileListing(List.copyOf(files.values()), List.copyOf(others.values())),
        Problems.all(missing));
  }

  private void reportGone(List<Location> gone, boolean othersLeft) {
    String fact =
        "the folder " + Words.some(gone) + ", which " + context.name() + " follows, is gone";
    String forget = forget(gone.get(0).toString());
    if (!othersLeft) {
      throw new VarveException(
          VarveException.Kind.RETRY,
          List.of(
              new Problem(
                  fact,
                  "run again once it is back; or give track the new path, and stop following this one with "
                      + forget)),
          null);
    }
    context.listener().warning(fact + "; to stop following it: " + forget);
  }

  /** A new path does not replace the old ones, which whoever copied a lake may not expect. */
  void announce() {
    Set<String> old =
        new LinkedHashSet<>(
            context.before().map(history -> history.definition().paths()).orElse(List.of()));
    List<String> all = context.definition().paths();
    List<String> added = all.stream().filter(path -> !old.contains(path)).toList();
    List<String> kept =
        all.stream()
            .filter(path -> !added.isEmpty() && old.contains(path))
            .filter(path -> Storage.exists(Location.of(path)))
            .toList();
    if (!kept.isEmpty()) {
      context
          .listener()
          .note(
              "%s reads %s, and still reads %s; to stop reading a path: %s"
                  .formatted(
                      context.name(), Words.some(added), Words.some(kept), forget(kept.get(0))));
    }
  }

  private String forget(String path) {
    return context.command(List.of(context.optionSyntax().quoted("forget", path)));
  }
}
