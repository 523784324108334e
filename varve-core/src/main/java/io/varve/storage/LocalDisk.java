package io.varve.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;

/** A local or mounted disk. Tests extend it to fail at a chosen write. */
public class LocalDisk implements Storage {
  /** A disk without hard links fails each put instead. */
  @Override
  public void requireAtomicPut(Path lake) {}

  @Override
  public void createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent);
      Files.createDirectories(folder);
      force(parent);
    }
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    Files.write(file, content, CREATE_NEW, WRITE);
  }

  @Override
  public void putIfAbsent(Path file, byte[] content, Guard guard) throws IOException {
    put(file, content, guard, draft -> link(draft, file));
  }

  /** A rename would replace a rival's file; a hard link cannot. */
  protected void link(Path draft, Path file) throws IOException {
    Files.createLink(file, draft);
  }

  @Override
  public void replace(Path file, byte[] content, Guard guard) throws IOException {
    // Hadoop's local file system would check the new content against the old one's checksum.
    delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    put(file, content, guard, draft -> move(draft, file));
  }

  private void put(Path file, byte[] content, Guard guard, Publication publication)
      throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      create(draft, content);
      force(draft);
      guard.check();
      publication.publish(draft);
      force(requireNonNull(file.getParent()));
    } finally {
      delete(draft);
    }
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  @Override
  public boolean delete(Path path) throws IOException {
    try {
      return Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  @Override
  public Optional<Lock> tryLock(Path file) throws IOException {
    Path folder = requireNonNull(file.getParent());
    createFolder(folder);
    return LockFile.tryLock(folder.toRealPath().resolve(file.getFileName()));
  }

  private interface Publication {
    void publish(Path draft) throws IOException;
  }
}
