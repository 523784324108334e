package io.varve.storage;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** The kinds of storage on the classpath. */
final class Providers {
  static final List<StorageProvider> ALL =
      ServiceLoader.load(StorageProvider.class, Providers.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(StorageProvider::comesFirst).reversed())
          .toList();

  private Providers() {}
}
