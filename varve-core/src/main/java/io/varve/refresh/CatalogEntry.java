package io.varve.refresh;

import java.util.Set;

/** What a name stands for in a lake. */
sealed interface CatalogEntry
    permits CatalogEntry.Missing, CatalogEntry.Table, CatalogEntry.Link, Maintained {
  /** The names that it reads. */
  Set<String> sources();

  record Missing() implements CatalogEntry {
    @Override
    public Set<String> sources() {
      return Set.of();
    }
  }

  /** A table that users write, whether or not its log can be read. */
  record Table() implements CatalogEntry {
    @Override
    public Set<String> sources() {
      return Set.of();
    }
  }

  /** A table elsewhere. It is only read, whatever it is in its own lake. */
  record Link() implements CatalogEntry {
    @Override
    public Set<String> sources() {
      return Set.of();
    }
  }
}
