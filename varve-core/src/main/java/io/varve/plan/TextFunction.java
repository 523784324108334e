package io.varve.plan;

/** Functions of text and bytes. Positions count code points, from 1. */
public enum TextFunction implements Scalar {
  /** Of STRINGs, or of BINARYs. */
  CONCAT,
  /** A separator, then STRINGs and arrays of them. Their NULLs are left out. */
  CONCAT_WS,
  LENGTH,
  /** Of a BINARY. */
  OCTET_LENGTH,
  UPPER,
  LOWER,
  INITCAP,
  /** Text, then the characters to take off, as in {@link #LTRIM} and {@link #RTRIM}. */
  TRIM,
  LTRIM,
  RTRIM,
  SUBSTRING,
  RIGHT,
  OVERLAY,
  LPAD,
  RPAD,
  /** What to find, where, and the position to start from. */
  LOCATE,
  STARTS_WITH,
  ENDS_WITH,
  CONTAINS,
  REPLACE,
  TRANSLATE,
  REPEAT,
  REVERSE,
  SPLIT_PART,
  SUBSTRING_INDEX,
  ASCII,
  CHR,
  /** Of a BINARY or a BIGINT. */
  HEX,
  UNHEX,
  BASE64,
  UNBASE64,
  MD5,
  SHA1,
  /** Bytes, then a literal 224, 256, 384 or 512. */
  SHA2,
  CRC32
}
