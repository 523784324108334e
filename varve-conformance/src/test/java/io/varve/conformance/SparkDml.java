package io.varve.conformance;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Seeded statements for Spark to run on the table {@code $t}, which start from {@link #COLUMNS}.
 */
final class SparkDml {
  static final String COLUMNS = "k INT, zone STRING, amount DECIMAL(5,2), note STRING";

  private static final List<String> ZONES = List.of("'5% east'", "'a/b=c+é'", "NULL");

  enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    MERGE,
    OVERWRITE,
    REPLACE_WHERE,
    OPTIMIZE,
    RESTORE,
    ADD_COLUMN,
    RENAME_COLUMN,
    DROP_COLUMN
  }

  /**
   * A text column after the first three.
   *
   * @param identity outlasts a new name, and is not that of a later column of the same name
   */
  record Note(String name, int identity) {}

  private final Random random;
  private final TreeMap<Long, List<Note>> history = new TreeMap<>();
  private List<Note> notes = List.of(new Note("note", 0));
  private int identities;

  SparkDml(Random random) {
    this.random = random;
  }

  /** Tells which version the last statement led to, and returns that version's notes. */
  List<Note> reached(long version) {
    history.put(version, notes);
    return notes;
  }

  String next(Kind kind) {
    int k = random.nextInt(4);
    return switch (kind) {
      case INSERT -> "INSERT INTO $t " + rows(9, ZONES);
      case UPDATE -> "UPDATE $t SET amount = amount + 1, zone = '5% east' WHERE k = " + k;
      case DELETE -> "DELETE FROM $t WHERE k = " + k;
      case MERGE ->
          ("MERGE INTO $t t USING (SELECT explode(array(%s, 4)) AS k) s ON t.k = s.k"
                  + " WHEN MATCHED AND t.zone IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET amount = 7"
                  + " WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)")
              .formatted(k);
      case OVERWRITE -> "INSERT OVERWRITE $t " + rows(12, ZONES);
      case REPLACE_WHERE ->
          "INSERT INTO $t REPLACE WHERE zone = '5% east' " + rows(4, ZONES.subList(0, 1));
      case OPTIMIZE -> "OPTIMIZE $t";
      case RESTORE -> {
        long version = 1 + random.nextLong(history.lastKey());
        notes = history.get(version);
        yield "RESTORE $t TO VERSION AS OF " + version;
      }
      case ADD_COLUMN -> {
        String name = freeName();
        notes = Stream.concat(notes.stream(), Stream.of(new Note(name, ++identities))).toList();
        yield "ALTER TABLE $t ADD COLUMN " + name + " STRING";
      }
      case RENAME_COLUMN -> {
        if (notes.isEmpty()) {
          yield next(Kind.ADD_COLUMN);
        }
        Note old = notes.get(0);
        Note renamed = new Note(freeName(), old.identity());
        notes = Stream.concat(Stream.of(renamed), notes.stream().skip(1)).toList();
        yield "ALTER TABLE $t RENAME COLUMN " + old.name() + " TO " + renamed.name();
      }
      case DROP_COLUMN -> {
        String name = notes.get(0).name();
        notes = notes.subList(1, notes.size());
        yield "ALTER TABLE $t DROP COLUMN " + name;
      }
    };
  }

  /** A name that a dropped or renamed column had comes first. */
  private String freeName() {
    return Stream.of("note", "memo", "remark", "aside")
        .filter(name -> notes.stream().noneMatch(note -> note.name().equals(name)))
        .findFirst()
        .orElseThrow();
  }

  private String rows(int count, List<String> zones) {
    StringJoiner rows = new StringJoiner(", ");
    for (int i = 0; i < count; i++) {
      StringJoiner row = new StringJoiner(", ", "(", ")");
      row.add(String.valueOf(i % 4))
          .add(zones.get(random.nextInt(zones.size())))
          .add(random.nextInt(2) + ".50");
      notes.forEach(note -> row.add("'" + note.identity() + "'"));
      rows.add(row.toString());
    }
    return "SELECT /*+ COALESCE(1) */ * FROM VALUES " + rows;
  }
}
