package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Node;
import dev.tally.model.Counts;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Roster;
import dev.tally.store.Rows;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a node's rules for a space into its head, as far as the data allows. */
public final class HeadRules {
  private static final Logger log = LoggerFactory.getLogger(HeadRules.class);

  private final Node node;
  private final Supplier<Space> rules;
  private final Windows windows;
  private final JournalSession session;
  private final Heads heads;
  private final Flusher flusher;

  /**
   * The journal that was open when this node last wrote its rules to the head. While it stays the
   * same, the head's rules are kept.
   */
  private OptionalLong ruledIn = OptionalLong.empty();

  /**
   * If the data forbids stored rules, the old ones stay, since only a running node can mend them.
   * Rules from the file stop the start.
   */
  private boolean rulesAreStored;

  private @Nullable Problem refusal;

  public HeadRules(
      Node node,
      Supplier<Space> rules,
      Windows windows,
      JournalSession session,
      Heads heads,
      Flusher flusher) {
    this.node = node;
    this.rules = rules;
    this.windows = windows;
    this.session = session;
    this.heads = heads;
    this.flusher = flusher;
  }

  Space space() {
    return rules.get();
  }

  /** They are stored ones from now on, and the next recovery writes them. */
  void changed() {
    rulesAreStored = true;
    refusal = null;
    ruledIn = OptionalLong.empty();
  }

  void written(JournalSession.Link link) {
    ruledIn = OptionalLong.of(link.name());
  }

  /** Why the data forbade the rules that it last tried to write, if it did. */
  public @Nullable Problem refusal() {
    return refusal;
  }

  /** A later life needs the tombstone of the one before, which a store that was put back lacks. */
  Future<Head> createHead(Secret secret, long stamp) {
    Space space = rules.get();
    Traits first = Traits.plain(secret, space.urlIds(), false).under(space, Counts.ZERO);
    if (space.generation() == 0) {
      return node.store().create(heads.space(), Head.initial(first, Roster.of(stamp, stamp)));
    }
    return node.store()
        .tombstone(space.inGeneration(space.generation() - 1).storedName())
        .compose(
            before ->
                before.isPresent()
                    ? node.store()
                        .create(
                            heads.space(),
                            Head.initial(first, Roster.of(stamp, node.random().nextLong())))
                    : failedFuture(Heads.DELETED));
  }

  /**
   * The traits for the head's next version. New ones are worked out again behind a fence. A node
   * that takes a like after it has raised the head first, so either that like is among the totals
   * or this node's swap fails.
   */
  Future<Traits> traitsFor(Head head, JournalSession.Link link) {
    if (!rulesAreStored && space().hasRules()) {
      requireSameIds(head, space());
    }
    return wanted(head, link)
        .compose(
            next ->
                next.hasRulesOf(head.traits())
                    ? succeededFuture(next)
                    : session.announceRules().compose(fenced -> wanted(head, link)));
  }

  private Future<Traits> wanted(Head head, JournalSession.Link link) {
    Space space = rules.get();
    if (!space.hasRules() || ruledIn.equals(OptionalLong.of(link.name()))) {
      return succeededFuture(head.traits().metIn(space));
    }
    return traitsUnder(head, space)
        .recover(
            failure -> {
              if (!(rulesAreStored
                  && failure instanceof Problem problem
                  && problem.status() == 409)) {
                return failedFuture(failure);
              }
              log.warn(
                  "Space {}: its data forbids its new rules, so the old ones stand. Cause: {}",
                  space.name(),
                  problem.detail());
              refusal = problem;
              return succeededFuture(head.traits().metIn(space));
            });
  }

  /** Fails with a 409 if the space's data forbids these rules. */
  public Future<Traits> traitsUnder(Head head, Space space) {
    // No window holds what a restore is writing, so its totals must be in the store first.
    boolean restoring = head.pending() != null && head.latest().seal() == 0;
    return (restoring ? flusher.applyWhatIsLeft(head) : succeededFuture())
        .compose(
            applied -> node.store().get(heads.space(), List.of(RowKey.Count.total(Subject.SPACE))))
        .map(
            found -> {
              requireSameIds(head, space);
              return head.traits()
                  .under(space, windows.live(new Rows(found).total(Subject.SPACE)).counts());
            });
  }

  private void requireSameIds(Head head, Space space) {
    if (head.traits().urlIds() != space.urlIds() && (head.upTo() > 0 || windows.lastUsed() > 0)) {
      throw new Problem(
          409,
          "spaces."
              + space.name()
              + ".ids must stay "
              + (head.traits().urlIds() ? "url" : "exact")
              + ", since the space holds data");
    }
  }
}
