package dev.tally.async;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Set;

/**
 * Tells that the heap ran out, whoever caught the error: Netty, the drivers and every future catch
 * it, and a jar cannot give itself {@code -XX:+ExitOnOutOfMemoryError}.
 *
 * <p>Before the JVM throws, it collects the whole heap, and then does so again clearing every soft
 * reference. Age can clear one too, so both signs are needed. ZGC and Shenandoah give neither.
 */
final class HeapExhaustion {
  /** Those of G1, the parallel collector and the serial one. */
  private static final Set<String> FULL_COLLECTORS =
      Set.of("G1 Old Generation", "PS MarkSweep", "MarkSweepCompact");

  private final List<GarbageCollectorMXBean> collectors =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> FULL_COLLECTORS.contains(collector.getName()))
          .toList();
  private SoftReference<Object> reference = new SoftReference<>(new Object());
  private long collectionsBefore = fullCollections();

  /** Ask often: that keeps the reference young. */
  synchronized boolean hasHappened() {
    long collections = fullCollections();
    if (reference.get() == null) {
      if (fullCollections() - collectionsBefore >= 2) {
        return true;
      }
      reference = new SoftReference<>(new Object());
    }
    collectionsBefore = collections;
    return false;
  }

  private long fullCollections() {
    return collectors.isEmpty() ? 0 : collectors.get(0).getCollectionCount();
  }
}
