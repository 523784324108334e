package io.varve.history.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.sql.syntax.HistoryClauses.Adopt;
import io.varve.sql.syntax.HistoryClauses.Compare;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.sql.syntax.HistoryClauses.Kind;
import io.varve.storage.Database;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a history. It is stored as JSON in a table property, so its components' names
 * are part of the stored format.
 *
 * @param table the source, unless that is files
 * @param paths absolute files and folders, looked at by every run
 * @param controls the tables that the THROUGH query reads
 * @param types the types that the user gave
 * @param ofCommits whether its events are made from its table's commits, as by {@code FROM COMMITS
 *     … AS OF}
 */
public record Definition(
    Kind kind,
    @Nullable String table,
    List<String> paths,
    List<String> controls,
    List<String> key,
    List<String> per,
    Compare compare,
    Map<String, Type> types,
    LoadSettings loading,
    @Nullable Adopt adopt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Database database,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ofCommits) {

  /** Ask this, rather than the stored fields, which kind of source it is. */
  public SourceDefinition source() {
    return SourceDefinition.of(ofCommits ? Kind.COMMITS : kind, table, database, paths);
  }

  /** With other names for the tables that it reads, and for those in its THROUGH query. */
  public Definition reading(UnaryOperator<String> names, String through) {
    Counter version = loading.version();
    LoadSettings next =
        new LoadSettings(
            loading.asOfColumn(),
            version == null || version.through() == null
                ? version
                : new Counter(version.column(), through),
            loading.precedence(),
            loading.deleteWhen(),
            loading.renames(),
            loading.ignored(),
            loading.options(),
            loading.syntax());
    return new Definition(
        kind,
        table == null ? null : names.apply(table),
        paths,
        controls.stream().map(names).toList(),
        key,
        per,
        compare,
        types,
        next,
        adopt,
        database,
        ofCommits);
  }

  /** The tables that a refresh reads. */
  public Set<String> sources() {
    Set<String> sources = new TreeSet<>(controls);
    source().table().ifPresent(sources::add);
    return sources;
  }

  /** Whether rows that come later can compete with those of a loaded time. */
  public boolean keepsPrecedence() {
    return loading.precedence() != null
        && (kind == Kind.EVENTS || !per.isEmpty() || source().addsToSnapshots());
  }

  /** Whether the user has named a column anywhere but in {@code ignore}. */
  public boolean names(String column) {
    return types.containsKey(column)
        || required().contains(column)
        || compare.columns().contains(column)
        || loading.renames().containsValue(column);
  }

  /** The columns that the source must have. */
  public List<String> required() {
    return required(loading);
  }

  /** The columns that files must have if they are loaded with these settings. */
  public List<String> required(LoadSettings then) {
    return Stream.of(key, per, then.controls()).flatMap(List::stream).distinct().toList();
  }

  /** The type that the user gave the AS OF column. */
  public Optional<Type> timeType() {
    Optional<Type> given = Optional.ofNullable(loading.asOfColumn()).map(types::get);
    if (given.filter(type -> !type.equals(Type.DATE) && !type.equals(Type.TIMESTAMP)).isPresent()) {
      throw VarveException.usage(
          loading.asOfColumn() + " gives the time, and cannot be " + given.get(),
          "make it DATE or TIMESTAMP");
    }
    return given;
  }
}
