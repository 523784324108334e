package io.varve.safety;

import io.varve.Lake;
import io.varve.Track;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Something that a user does to a lake, or to the folder of extracts that it tracks. */
sealed interface Step {
  /** Stands for the folder of extracts in SQL. */
  String EXTRACTS = "<extracts>";

  void run(Lake lake, Path extracts);

  /** A step that Varve takes, and that the command line can spell. */
  sealed interface Command extends Step {
    List<String> words(Path extracts);
  }

  record Sql(String statements) implements Command {
    @Override
    public void run(Lake lake, Path extracts) {
      lake.sql(words(extracts).get(1));
    }

    @Override
    public List<String> words(Path extracts) {
      return List.of("sql", statements.replace(EXTRACTS, extracts.toString()));
    }
  }

  record Refresh() implements Command {
    @Override
    public void run(Lake lake, Path extracts) {
      lake.refresh();
    }

    @Override
    public List<String> words(Path extracts) {
      return List.of("refresh");
    }
  }

  /** Tracks the extracts as the history {@code h}, by the key {@code id}. */
  record TrackExtracts() implements Command {
    @Override
    public void run(Lake lake, Path extracts) {
      lake.track(Track.of("h").from(extracts).key("id"));
    }

    @Override
    public List<String> words(Path extracts) {
      return List.of("track", "h", extracts.toString(), "--key", "id");
    }
  }

  /** A CSV file of the columns {@code id} and {@code v} arrives. */
  record Extract(String date, String rows) implements Step {
    @Override
    public void run(Lake lake, Path extracts) {
      try {
        Files.writeString(
            Files.createDirectories(extracts).resolve(date + ".csv"),
            "id,v\n" + rows.replace(' ', '\n') + "\n");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
