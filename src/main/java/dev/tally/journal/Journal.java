package dev.tally.journal;

import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One space's ordered log of entries, with its marks. It knows nothing of likes or views.
 *
 * <p>A call that fails with a {@link Problem} changed nothing. After any other failure an append
 * may still land until its deadline, and the caller must {@link #open} again.
 */
public interface Journal {
  /**
   * Connects to the space's journal of this name, and creates it with this first entry if it is
   * absent.
   */
  Future<Opened> open(long name, long id, byte[] first);

  /**
   * @param life differs whenever the journal may have lost entries: it is new, or its server is
   */
  record Opened(long epoch, long life) {}

  Future<Reply> read(Cursor cursor);

  /**
   * Tests the draft's marks and appends it with their report, in one step. It declines, and only
   * reads, if the cursor is more than a page behind, before the last fence, or late.
   */
  Future<Reply> append(Cursor cursor, Draft draft);

  /** Completes once no trimmed entry is left anywhere, for a journal that deletes them later. */
  default Future<Void> finishTrim() {
    return Future.succeededFuture();
  }

  /**
   * Drops the tables of marks whose time has come. A shared journal goes by its own clock. It need
   * not be open.
   */
  Future<Void> expire(long name, long now);

  /**
   * Drops every entry, which sends every node through recovery, if this one is still the last.
   * Gives whether it did.
   */
  Future<Boolean> wipe(Cursor last);

  /** Drops the entries and the marks, whatever they hold. It need not be open. */
  Future<Void> drop(long name);

  /** Whether other nodes may append, so that a read must catch up first. */
  boolean isShared();

  /**
   * The last entry that a node has seen. The random id tells a journal that was rolled back and
   * regrew from the one that the node knew.
   *
   * @param epoch the id of the entry that created the journal
   * @param seq 0 before the first entry, wherever the journal now begins
   */
  record Cursor(long epoch, long seq, long id) {
    public static Cursor start(long epoch) {
      return new Cursor(epoch, 0, 0);
    }
  }

  enum Fence {

    /** The draft is valid only if its writer has seen the last fence. */
    RESPECT,
    /** As {@link #RESPECT}, and the draft becomes the last fence. */
    RAISE
  }

  /**
   * @param trimTo entries before this one are dropped; 0 for none
   * @param millisLeft it must not land later than this after the call
   * @param urgent whether it is part of a flush, which a full journal must still take
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over, never compared.
  record Draft(
      long id,
      byte[] body,
      Marks marks,
      Fence fence,
      long trimTo,
      long millisLeft,
      boolean urgent) {}

  /**
   * @param report one byte per mark; see {@link Marks}
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Logged(long seq, long id, byte[] body, byte[] report) {}

  sealed interface Reply {}

  /**
   * @param entries those after the cursor, without the draft
   * @param more whether the journal goes on after them
   * @param report the draft's report if it was appended, right after these entries
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Page(List<Logged> entries, boolean more, byte @Nullable [] report) implements Reply {}

  /** The cursor is not in the journal. */
  enum Break implements Reply {
    /** Its entry was flushed and trimmed. */
    TRIMMED,
    /** The journal was emptied or rolled back. */
    LOST,
    /** The connection that vouched for it is gone, and the call was not run. */
    DISCONNECTED
  }
}
