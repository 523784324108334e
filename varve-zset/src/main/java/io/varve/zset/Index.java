package io.varve.zset;

import java.util.Map;
import java.util.Set;

/** The running sum of indexed changes, kept in place. */
final class Index<K, V> {
  private final Map<K, ZSet.Builder<V>> groups;

  Index(Map<K, ZSet.Builder<V>> empty) {
    groups = empty;
  }

  void add(IndexedZSet<K, V> change) {
    change.groups().forEach(this::add);
  }

  void add(K key, ZSet<V> change) {
    if (groups.computeIfAbsent(key, unused -> ZSet.builder()).add(change).view().isEmpty()) {
      groups.remove(key);
    }
  }

  /** A key's group. It is good until the next addition. */
  ZSet<V> get(K key) {
    ZSet.Builder<V> group = groups.get(key);
    return group == null ? ZSet.empty() : group.view();
  }

  Set<K> keys() {
    return groups.keySet();
  }
}
