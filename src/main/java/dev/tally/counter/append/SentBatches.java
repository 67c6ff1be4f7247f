package dev.tally.counter.append;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The batches that this node has acknowledged, kept until a flush covers them. If the journal loses
 * any, they are appended again.
 */
public final class SentBatches {
  private static final int OVERHEAD_BYTES = 120;

  /**
   * @param life the journal's when it landed
   * @param body empty if its callers are answered only after its flush, and so can be told to try
   *     again
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over, never compared.
  record Sent(long number, long life, byte[] body, byte[] marks, byte[] report) {
    int bytes() {
      return OVERHEAD_BYTES + body.length + marks.length + report.length;
    }
  }

  private final Deque<Sent> kept = new ArrayDeque<>();
  private long writer;
  private long lastNumber;
  private long bytes;

  SentBatches(long writer) {
    this.writer = writer;
  }

  /** This node's id in the space's roster. */
  public long writer() {
    return writer;
  }

  /** Never the same twice, since a batch that was given up may still have landed. */
  long nextNumber() {
    return ++lastNumber;
  }

  public boolean hasSent() {
    return lastNumber > 0;
  }

  void keep(Sent batch) {
    kept.add(batch);
    bytes += batch.bytes();
  }

  void release(long flushedNumber) {
    while (!kept.isEmpty() && kept.element().number() <= flushedNumber) {
      bytes -= kept.remove().bytes();
    }
  }

  public boolean hasAfter(long number) {
    return !kept.isEmpty() && kept.getLast().number() > number;
  }

  Iterable<Sent> after(long number) {
    return Iterables.filter(kept, batch -> batch.number() > number);
  }

  /** Gives up all that it keeps, and becomes another writer. */
  public void restart(long nextWriter) {
    release(Long.MAX_VALUE);
    writer = nextWriter;
  }

  public long bytes() {
    return bytes;
  }
}
