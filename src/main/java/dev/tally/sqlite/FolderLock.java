package dev.tally.sqlite;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second Tally out of a data folder. The system releases it when its process dies. */
final class FolderLock {
  /** Closing any channel to a file drops the process's lock on it, so never open a second. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  FolderLock(Path folder) throws IOException {
    file = Files.createDirectories(folder).toRealPath().resolve("lock");
    if (!HELD.add(file)) {
      throw inUse();
    }
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() == null) {
        channel.close();
        throw inUse();
      }
    } catch (IOException | RuntimeException e) {
      HELD.remove(file);
      throw e;
    }
  }

  Future<?> release() {
    try {
      channel.close();
      return succeededFuture();
    } catch (IOException e) {
      return failedFuture(e);
    } finally {
      HELD.remove(file);
    }
  }

  private static IllegalStateException inUse() {
    return new IllegalStateException(
        "it is in use by another Tally; stop that one, or set TALLY_DATA");
  }
}
