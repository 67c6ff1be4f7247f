package dev.tally.counter.append;

import com.google.common.collect.Iterables;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import java.util.ArrayDeque;
import java.util.BitSet;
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
  record Sent(long number, long life, byte[] body, byte[] marks, byte[] report, BitSet yielded) {
    int bytes() {
      return OVERHEAD_BYTES + body.length + marks.length + report.length;
    }
  }

  private final Deque<Sent> kept = new ArrayDeque<>();
  private long writer;
  private long lastNumber;
  private long bytes;

  /** The era in which this node's own store flushes, as far as it knows. */
  private long ownEra;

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

  /** Takes note of a head of this node's own store. */
  public void confirm(Head head) {
    ownEra = head.timeline().era();
    releaseUpTo(head.done());
  }

  /**
   * A flush that the journal tells of may have gone to a copy of the store. It is then of another
   * era, since every node begins one when it starts.
   */
  public boolean isOwn(Flush flush) {
    return flush.era() == ownEra;
  }

  void release(Flush flush) {
    if (isOwn(flush)) {
      releaseUpTo(flush);
    }
  }

  private void releaseUpTo(Flush flush) {
    releaseUpTo(flush.batches().getOrDefault(writer, 0L));
  }

  private void releaseUpTo(long flushedNumber) {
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
    releaseUpTo(Long.MAX_VALUE);
    writer = nextWriter;
  }

  public long bytes() {
    return bytes;
  }
}
