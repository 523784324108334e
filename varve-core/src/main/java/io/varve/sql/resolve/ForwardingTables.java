package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * Tables that are another's, except where a subclass says otherwise. The plain views of the lake
 * then read the subclass's too.
 */
public abstract class ForwardingTables implements Tables {
  private final Tables base;

  protected ForwardingTables(Tables base) {
    this.base = base;
  }

  @Override
  public Optional<Plan.Source> find(String name, OptionalLong version) {
    return base.find(name, version);
  }

  @Override
  public OptionalInt charWidth(Plan.Source table, int column) {
    return base.charWidth(table, column);
  }

  @Override
  public List<String> names() {
    return base.names();
  }

  @Override
  public String resolve(String written) {
    return base.resolve(written);
  }

  @Override
  public Optional<View> view(String name) {
    return base.view(name).map(found -> new View(found.definition(), this));
  }

  @Override
  public long versionAt(String name, Expr time) {
    return base.versionAt(name, time);
  }

  @Override
  public Optional<HistoryShape> history(String name) {
    return base.history(name);
  }

  @Override
  public List<String> unreadableColumns(Plan.Source table) {
    return base.unreadableColumns(table);
  }
}
