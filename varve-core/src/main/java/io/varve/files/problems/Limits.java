package io.varve.files.problems;

import java.util.Locale;

/** Sizes well above real use, past which a file is refused before it exhausts time or memory. */
public final class Limits {
  public static final int COLUMNS = 4096;

  /** In one record. */
  public static final int ROW_CHARACTERS = 4_000_000;

  public static final int NUMBER_CHARACTERS = 400;

  /** Up to the end of the header. */
  public static final int HEAD_LINES = 100;

  public static final int HEAD_CHARACTERS = 500_000;
  public static final int JSON_DEPTH = 64;
  public static final int JSON_KEY_CHARACTERS = 10_000;
  public static final long WORKBOOK_BYTES = 2L << 30;

  /** Of a workbook's shared texts, and of its styles, which are held in memory. */
  public static final long WORKBOOK_TABLE_BYTES = 128L << 20;

  /** Of one row's XML, which is in memory before its characters can be counted. */
  public static final long WORKBOOK_ROW_BYTES = 32L << 20;

  private static final long UNPACKED_BYTES = 32L << 20;
  private static final int UNPACKED_RATIO = 400;

  public static final String TOO_PACKED =
      "unpacks to more than %d times its size, plus %d MB"
          .formatted(UNPACKED_RATIO, UNPACKED_BYTES >> 20);

  public static final Fault TOO_LONG =
      Fault.beyondRow(
          String.format(Locale.ROOT, "is longer than %,d characters", ROW_CHARACTERS),
          "look for a quote that is not closed, or shorten the row");
  public static final Fault TOO_WIDE =
      Fault.beyondRow(
          "has more than " + COLUMNS + " fields",
          "check the file's line ends, or leave some columns out of it");

  private Limits() {}

  /** Tables pack to a tenth or a fiftieth; only one byte repeated reaches a thousandth. */
  public static boolean isTooPacked(long packed, long unpacked) {
    return unpacked > UNPACKED_BYTES + UNPACKED_RATIO * packed;
  }
}
