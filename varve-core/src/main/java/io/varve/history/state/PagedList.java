package io.varve.history.state;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.RandomAccess;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A list whose elements lie in files that are read when first needed, followed by a few that are at
 * hand.
 */
class PagedList<T> extends AbstractList<T> implements RandomAccess {
  /** A file of consecutive elements. It is stored as JSON. */
  record Page(String file, int size) {}

  private final List<Page> pages;
  private final Function<Page, List<T>> reader;
  private final List<T> tail;
  private final NavigableMap<Integer, Page> byStart = new TreeMap<>();
  private final Map<String, List<T>> read = new HashMap<>();
  private final int paged;

  PagedList(List<Page> pages, Function<Page, List<T>> reader, List<T> tail) {
    this.pages = pages;
    this.reader = reader;
    this.tail = tail;
    int start = 0;
    for (Page page : pages) {
      byStart.put(start, page);
      start += page.size();
    }
    paged = start;
  }

  List<Page> pages() {
    return pages;
  }

  synchronized List<T> on(Page page) {
    return read.computeIfAbsent(page.file(), unused -> reader.apply(page));
  }

  @Override
  public T get(int index) {
    if (index >= paged) {
      return tail.get(index - paged);
    }
    Map.Entry<Integer, Page> page = requireNonNull(byStart.floorEntry(index));
    return on(page.getValue()).get(index - page.getKey());
  }

  @Override
  public int size() {
    return paged + tail.size();
  }
}
