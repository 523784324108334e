package io.varve.files.options;

import io.varve.Option;

/** How messages write an option: as a flag or in SQL, whichever the user gave it in. */
public enum OptionSyntax {
  /** {@code --date-format dd/MM/yyyy}. */
  COMMAND_LINE,
  /** {@code date_format = 'dd/MM/yyyy'}, among a history's OPTIONS. */
  SQL,
  /** As {@link #SQL}, where a table decides the columns and their types. */
  COPY_INTO;

  /** An option, as something to give or check. */
  public String of(Option option) {
    return this == COMMAND_LINE ? option.flag() : "the option " + option.key();
  }

  /** An option with a value. */
  public String of(Option option, String value) {
    return of(option.key(), value);
  }

  /** The same for {@code type}, {@code rename} and the others that may be given several times. */
  public String of(String key, String value) {
    return this == COMMAND_LINE
        ? "--" + key.replace('_', '-') + " " + value
        : key + " = '" + value + "'";
  }

  /** An option with a value that a shell would take apart. */
  public String quoted(Option option, String value) {
    return quoted(option.key(), value);
  }

  /** The same for the options that may be given several times. */
  public String quoted(String key, String value) {
    return this == COMMAND_LINE
        ? of(key, "'" + value.replace("'", "'\\''") + "'")
        : of(key, value.replace("\\", "\\\\").replace("'", "\\'"));
  }

  /** What gives a column a type. It follows the word "with". */
  public String type(String column, String type) {
    return this == COPY_INTO
        ? "a table whose " + column + " is " + (type.equals("TYPE") ? "wider" : type)
        : of("type", column + "=" + type);
  }

  /** Where the columns that a file must have are named. */
  public String key() {
    return switch (this) {
      case COMMAND_LINE -> "--key";
      case SQL -> "KEY";
      case COPY_INTO -> "the table";
    };
  }
}
