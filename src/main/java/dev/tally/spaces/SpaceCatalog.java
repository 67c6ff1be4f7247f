package dev.tally.spaces;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Sets;
import dev.tally.async.Sequence;
import dev.tally.config.Reach;
import dev.tally.config.Settings;
import dev.tally.config.SpaceDirectory;
import dev.tally.config.SpaceSettings;
import dev.tally.counter.Counters;
import dev.tally.counter.flush.Heads;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
  private Map<String, StoredSpace> stored = Map.of();
  private OptionalLong identity = OptionalLong.empty();
  private Future<?> lastTurn = succeededFuture();

  public SpaceCatalog(Settings settings, Counters counters, SpaceDirectory directory) {
    this.settings = settings;
    this.counters = counters;
    this.directory = directory;
    sweep = new SpaceSweep(counters);
  }

  /** The spaces whose rules come from the file, and so must hold for a node to start. */
  public static List<Space> required(Settings settings, Map<String, StoredSpace> stored) {
    return settings.spaces().values().stream()
        .filter(
            each ->
                each.declared()
                    || stored.getOrDefault(each.space().name(), StoredSpace.NONE).rules() == null)
        .map(
            each ->
                each.space()
                    .inGeneration(
                        stored.getOrDefault(each.space().name(), StoredSpace.NONE).generation()))
        .toList();
  }

  public void poll() {
    if (lastTurn.isComplete()) {
      inTurn(this::refresh).onSuccess(current -> sweep.run());
    }
  }

  public Future<?> start() {
    return inTurn(this::refresh);
  }

  private <T> Future<T> inTurn(Supplier<Future<T>> work) {
    Future<T> turn = lastTurn.transform(over -> work.get());
    lastTurn = turn;
    return turn;
  }

  /** While a database is being restored it has no identity, and its notes are not believed. */
  private Future<?> refresh() {
    Store store = counters.store();
    return StoredSpace.readAll(store)
        .compose(
            notes ->
                store
                    .identity()
                    .compose(
                        now ->
                            notes.equals(stored) && identity.equals(OptionalLong.of(now))
                                ? succeededFuture()
                                : store.spaces().compose(heads -> follow(notes, now, heads))));
  }

  private Future<?> follow(Map<String, StoredSpace> notes, long store, List<String> heads) {
    stored = notes;
    identity = OptionalLong.of(store);
    List<SpaceSettings> served =
        Sets.union(settings.spaces().keySet(), notes.keySet()).stream()
            .flatMap(name -> served(name, store).stream())
            .toList();
    Set<Space.Id> wanted =
        served.stream().map(each -> each.space().id()).collect(Collectors.toSet());
    List<Space> running = counters.spaces();
    Stream.concat(heads.stream().map(Space.Id::ofStored), running.stream().map(Space::id))
        .filter(id -> id.generation() < idOf(id.name()).generation())
        .forEach(sweep::add);
    // These are left by a store that was put back.
    running.stream()
        .filter(space -> space.isDeclared() && !wanted.contains(space.id()))
        .forEach(space -> counters.close(space.id()));
    return Sequence.inGroups(served, STARTED_AT_ONCE, each -> counters.serve(each.space()))
        .compose(started -> directory.publish(served));
  }

  private Optional<SpaceSettings> served(String name, long store) {
    try {
      return noteOf(name).served(settings, name, store);
    } catch (IllegalArgumentException wrong) {
      log.error(
          "Space {}: its stored rules cannot be used until they are set again. Cause: {}",
          name,
          wrong.getMessage());
      return Optional.empty();
    }
  }

  private StoredSpace noteOf(String name) {
    return stored.getOrDefault(name, StoredSpace.NONE);
  }

  public Space.Id idOf(String name) {
    return new Space.Id(name, noteOf(name).generation());
  }

  /** The names of the spaces that the store knows, with or without rules, in order. */
  public Future<List<String>> names(Reach reach) {
    return counters
        .any()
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
    return counters.any().logged(sweep.run());
  }

  /** Null unless the space goes by stored rules. */
  public @Nullable String rulesOf(String name) {
    return isDeclared(name) ? null : noteOf(name).rules();
  }

  private boolean isDeclared(String name) {
    SpaceSettings inFile = settings.spaces().get(name);
    return inFile != null && inFile.declared();
  }

  public Future<SpaceSettings> put(RuleChange change) {
    String name = change.name();
    return change(
        name,
        before -> {
          boolean exists = before.rules() != null || name.equals(Space.DEFAULT);
          if (exists && change.onlyIfNew()) {
            throw new Problem(412, "space " + name + " exists already");
          } else if (!exists && directory.all().size() >= Settings.MAX_SPACES) {
            throw new Problem(409, "spaces must be at most " + Settings.MAX_SPACES);
          }
          StoredSpace next = change.applyTo(before, settings, identity.orElseThrow());
          Space space = next.served(settings, name, identity.orElseThrow()).orElseThrow().space();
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
                        : store(name, next.takingOver(before))
                            .compose(undone -> failedFuture(refusal));
                  });
        });
  }

  /** The rules from a backup, which fit its data. The file's come before them. */
  public Future<?> restore(String name, String rules) {
    return isDeclared(name)
        ? succeededFuture()
        : change(name, before -> store(name, before.takingOver(StoredSpace.ofBackup(rules))));
  }

  /** Completes once no node can write to the space. One that was cut short can be repeated. */
  public Future<Void> delete(String name) {
    return change(
            name,
            before ->
                counters
                    .store()
                    .head(idOf(name).stored())
                    .compose(
                        head -> {
                          if (head.isPresent() || before.rules() != null) {
                            Space.Id id = idOf(name);
                            return store(name, before.deleted(counters.any().now()))
                                .onSuccess(done -> sweep.add(id));
                          }
                          return sweep.dueUnder(name).isEmpty()
                              ? failedFuture(Space.unknown(name))
                              : succeededFuture();
                        })
                    .compose(deleted -> Sequence.each(sweep.dueUnder(name), counters::bury)))
        .onSuccess(
            buried -> {
              log.info("Space {}: deleted", name);
              sweep.run();
            });
  }

  /** Works from the note as it is now, and begins again if another node changes it first. */
  private <T> Future<T> change(String name, Function<StoredSpace, Future<T>> work) {
    if (isDeclared(name)) {
      return failedFuture(
          new Problem(
              409,
              "space "
                  + name
                  + " is declared in the settings file, and can be changed only there"));
    }
    return counters
        .any()
        .logged(
            inTurn(
                () -> Heads.retried(() -> refresh().compose(current -> work.apply(noteOf(name))))));
  }

  private Future<Void> store(String name, StoredSpace next) {
    return counters
        .store()
        .swapNote(next.toNote(name))
        .compose(swapped -> swapped ? refresh().mapEmpty() : failedFuture(Heads.OVERTAKEN));
  }
}
