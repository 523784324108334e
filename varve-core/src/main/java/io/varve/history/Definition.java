package io.varve.history;

import io.varve.Type;
import java.util.List;
import java.util.Map;

/**
 * What a history is of. It is stored as JSON in a table property, so its components' names are part
 * of the stored format.
 *
 * @param paths absolute files and folders, looked at by every run
 * @param types the types that the user gave
 */
public record Definition(
    List<String> paths,
    List<String> key,
    Compare compare,
    Map<String, Type> types,
    Loading loading) {

  static final Definition BLANK =
      new Definition(
          List.of(),
          List.of(),
          new Compare(true, List.of()),
          Map.of(),
          new Loading(null, null, Map.of(), List.of(), Map.of()));

  /** Which columns count as a change: just these, or all except these. */
  public record Compare(boolean except, List<String> columns) {
    boolean includes(String column) {
      return columns.contains(column) != except;
    }
  }
}
