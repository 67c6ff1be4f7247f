package dev.tally.spaces;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.config.Reach;
import dev.tally.config.Settings;
import dev.tally.config.SpaceDirectory;
import dev.tally.config.SpaceSettings;
import dev.tally.counter.Counters;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.flush.Heads;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node's counters and its directory in step with the settings file and the stored spaces.
 * It runs on the counter verticle's thread, one change or refresh at a time.
 */
public final class SpaceCatalog {
  /** How often {@link #poll} wants to be called. */
  public static final long POLL_MILLIS = 1000;

  private static final Logger log = LoggerFactory.getLogger(SpaceCatalog.class);
  private static final int STARTED_AT_ONCE = 16;

  private final Settings settings;
  private final Counters counters;
  private final SpaceDirectory directory;
  private final SpaceSweep sweep;
  private SpaceListing listing = SpaceListing.EMPTY;

  private Future<?> lastTurn = succeededFuture();

  public SpaceCatalog(Settings settings, Counters counters, SpaceDirectory directory) {
    this.settings = settings;
    this.counters = counters;
    this.directory = directory;
    sweep = new SpaceSweep(counters);
  }

  public Future<?> start(SpaceListing first) {
    return inTurn(() -> follow(first));
  }

  public void poll() {
    if (lastTurn.isComplete()) {
      inTurn(this::refresh).onSuccess(current -> sweep.run());
    }
  }

  private <T> Future<T> inTurn(Supplier<Future<T>> work) {
    Future<T> turn = lastTurn.transform(over -> work.get());
    lastTurn = turn;
    return turn;
  }

  private Future<?> refresh() {
    return listing
        .reread(counters.store(), counters.hasMetTombstone())
        .compose(next -> next.equals(listing) ? succeededFuture() : follow(next));
  }

  private Future<?> follow(SpaceListing next) {
    sweep.track(next.deleted().collect(Collectors.toSet()), next.identity() == listing.identity());
    listing = next;
    List<SpaceSettings> served = next.served(settings);
    Set<Space.Id> wanted =
        served.stream().map(each -> each.space().id()).collect(Collectors.toSet());
    for (SpaceCounter counter : counters.all()) {
      if (!wanted.contains(counter.space().id())) {
        log.warn(
            "Space {}: the store no longer has it as this node knew it. What was not flushed is gone",
            counter.space().name());
        counters.close(counter.space().id());
      }
    }
    return Sequence.inGroups(served, STARTED_AT_ONCE, each -> counters.serve(each.space()))
        .compose(started -> directory.publish(served));
  }

  public Space.Id idOf(String name) {
    return listing.idOf(name);
  }

  /** The names of the spaces that the store knows, with or without rules, in order. */
  public Future<List<String>> names(Reach reach) {
    return counters
        .any()
        .stored()
        .bounded(
            () ->
                counters
                    .store()
                    .spaces()
                    .compose(
                        heads ->
                            inTurn(this::refresh)
                                .map(
                                    current ->
                                        heads.stream()
                                            .map(Space.Id::ofStored)
                                            .filter(id -> id.equals(idOf(id.name())))
                                            .map(Space.Id::name)
                                            .filter(reach::has)
                                            .sorted()
                                            .toList())));
  }

  /** Completes once no deleted space has a row left. */
  public Future<Void> swept() {
    return counters.any().stored().logged(sweep.run());
  }

  /** Empty unless the space goes by stored rules. */
  public Optional<String> rulesOf(String name) {
    return listing.storedRules(settings, name);
  }

  public boolean isDeclared(String name) {
    return settings.declares(name);
  }

  public Future<SpaceSettings> put(RuleChange change) {
    String name = change.name();
    if (change.intent() == RuleChange.Intent.RESTORE && isDeclared(name)) {
      return succeededFuture(directory.get(name, Reach.ALL));
    }
    return change(name, () -> withNote(name, before -> put(change, before)));
  }

  private Future<SpaceSettings> put(RuleChange change, StoredSpace before) {
    String name = change.name();
    boolean exists = before.rules() != null || name.equals(Space.DEFAULT);
    if (exists && change.intent() == RuleChange.Intent.CREATE) {
      throw new Problem(412, "space " + name + " exists already");
    } else if (!exists && directory.all().size() > Settings.MAX_SPACES) {
      throw new Problem(409, "spaces must be at most " + Settings.MAX_SPACES);
    }
    StoredSpace next = change.applyTo(before, settings, listing.identity());
    Space space = next.read(settings, name, listing.identity()).space();
    return counters
        .store()
        .head(space.storedName())
        .compose(
            head ->
                head.isEmpty()
                    ? succeededFuture()
                    : counters
                        .ofStored(space.id(), space.urlIds())
                        .compose(counter -> counter.tryRules(space)))
        .compose(allowed -> store(name, next))
        .compose(
            done -> {
              Problem refusal = counters.of(space).refusalOfRules();
              return refusal == null
                  ? succeededFuture(directory.get(name, Reach.ALL))
                  : store(name, before.undoing(next)).compose(undone -> failedFuture(refusal));
            });
  }

  /**
   * Completes once no node can write to the space. The tombstone deletes it, the note tells the
   * other nodes, and the journal's end stops their writes. One that was cut short can be repeated.
   */
  public Future<Void> delete(String name) {
    return change(
            name,
            () ->
                withNote(name, note -> markDeleted(name, note))
                    .compose(
                        deleted ->
                            withNote(
                                    name,
                                    note ->
                                        note.generation() > deleted.generation()
                                                && note.rules() != null
                                            ? succeededFuture()
                                            : store(
                                                name,
                                                StoredSpace.withoutRules(
                                                    note.version() + 1, deleted.generation() + 1)))
                                .compose(told -> counters.dropJournal(deleted))))
        .onSuccess(
            done -> {
              log.info("Space {}: deleted", name);
              sweep.run();
            });
  }

  private Future<Space.Id> markDeleted(String name, StoredSpace note) {
    Space.Id id = idOf(name);
    return counters
        .store()
        .head(id.stored())
        .compose(
            head ->
                head.isPresent() || note.rules() != null
                    ? new Heads(counters.store(), id.stored()).markDeleted().map(id)
                    : sweep.dueUnder(name).stream()
                        .max(Comparator.comparingLong(Space.Id::generation))
                        .map(Future::succeededFuture)
                        .orElseGet(() -> failedFuture(Space.unknown(name))));
  }

  private <T> Future<T> change(String name, Supplier<Future<T>> work) {
    return isDeclared(name)
        ? failedFuture(
            new Problem(
                409,
                "space "
                    + name
                    + " is declared in the settings file, and can be changed only there"))
        : counters.any().stored().logged(inTurn(work));
  }

  /** Works from the note as it is now, and begins again if another node changes it first. */
  private <T> Future<T> withNote(String name, Function<StoredSpace, Future<T>> work) {
    return Heads.retried(() -> refresh().compose(current -> work.apply(listing.noteOf(name))));
  }

  private Future<Void> store(String name, StoredSpace next) {
    return counters
        .store()
        .swapNote(next.toNote(name))
        .compose(swapped -> swapped ? refresh().mapEmpty() : failedFuture(Heads.OVERTAKEN));
  }
}
