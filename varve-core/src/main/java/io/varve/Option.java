package io.varve;

import java.util.Locale;

/** A setting of a history. Once given, it is remembered. */
public enum Option {
  DATE_FORMAT("PATTERN", "How dates are spelled, such as dd/MM/yyyy."),
  DECIMAL_SEPARATOR("CHAR", "The mark before a fraction: . or ,"),
  TIME_ZONE("ZONE", "The zone of timestamps that name none (default UTC)."),
  ENCODING("NAME", "The encoding of text files (default UTF-8)."),
  NULL_TEXT(
      "TEXT", "Text that stands for NULL, beside an empty cell. It may be given several times."),
  TRIM("true|false", "Strip spaces around cells of text files and workbooks (default true)."),
  MISSING_COLUMNS(
      "fail|null",
      "What to do when a snapshot lacks a column that an earlier one had (default fail)."),
  SHORT_ROWS("fail|pad", "What to do with a row that lacks trailing fields (default fail)."),
  BAD_ROWS(
      "fail|reject",
      "What to do with a row that cannot be read: reject sets it aside in NAME_rejects (default fail)."),
  SHEET("NAME", "The sheet of workbooks to read (default the first that has the key)."),
  MAX_DELETE_SHARE(
      "SHARE",
      "Refuse a snapshot that deletes more than this share of the keys, and at least 20 (default 0.2)."),
  DELETION_VECTORS(
      "true|false",
      "Mask changed rows instead of rewriting files (default: on from 100,000 rows)."),
  VALIDFROM_NAME("NAME", "Another name for the column validfrom."),
  VALIDTO_NAME("NAME", "Another name for the column validto."),
  ISACTIVE_NAME("NAME", "Another name for the column isactive."),
  HASHDIFF_NAME("NAME", "Another name for the column hashdiff."),
  OPEN_END("TIME", "The validto of open versions, such as 9999-12-31 (default NULL)."),
  SURROGATE_KEY(
      "NAME",
      "Add a column of this name with a hash of each version's key and validfrom, which late data can move."),
  DELETE_MARKERS(
      "true|false", "Store each deletion as a row, with isdeleted true (default false)."),
  TIME_PATTERN(
      "GLOB", "Where a path holds its time, such as '{MM-dd-yyyy}.csv' or 'dt={yyyy-MM-dd}/*'."),
  EXCLUDE("GLOB", "Pass over files and folders with such a name. It may be given several times."),
  QUOTE("CHAR|none", "The mark around quoted cells (default \")."),
  ESCAPE("CHAR", "The mark before a quote within a cell, such as \\ (default: the quote again)."),
  MAX_REJECT_SHARE(
      "SHARE",
      "Refuse a delivery that rejects more than this share of its rows, and at least 20 (default 0.2)."),
  AS_OF(
      "TIME|modified",
      "The time of the one file given; or modified, to date each file by when it was written."),
  SKIP_FOOTER("ROWS", "Pass over so many rows at the end of each file."),
  NUMBER_FORMAT(
      "COL=PATTERN",
      "How a column's numbers are written, such as 'balance=$#,##0.00'. It may be given several times."),
  EPOCH_UNIT(
      "seconds|millis|micros",
      "Read a number in a column of times as so many of these since 1970."),
  ENVELOPE("debezium", "The files hold Debezium's change events."),
  SOURCE_TABLES(
      "one|several",
      "Take Debezium's events of several tables, such as the old and new name of one, or its partitions (default one)."),
  LOOKBACK(
      "DURATION",
      "How far before the latest event to ask a database for rows again (default '1 hour')."),
  EXPECT_EVERY(
      "DURATION", "The history is overdue after this long without a delivery, such as '26 hours'."),
  PASSWORD_ENV(
      "NAME",
      "The environment variable with the database's password (default VARVE_JDBC_PASSWORD).");

  private final String accepts;
  private final String description;

  Option(String accepts, String description) {
    this.accepts = accepts;
    this.description = description;
  }

  /** The name in SQL and in the stored definition, such as {@code max_delete_share}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The command line's name, such as {@code --max-delete-share}. */
  public String flag() {
    return "--" + key().replace('_', '-');
  }

  /** The values it takes, for help texts. */
  public String accepts() {
    return accepts;
  }

  /** What it does, as a sentence for help texts. */
  public String description() {
    return description;
  }

  /** Whether it may be given several times, and then takes all the values. */
  public boolean isRepeatable() {
    return this == EXCLUDE || this == NULL_TEXT || this == NUMBER_FORMAT;
  }
}
