package dev.tally.spaces;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tally.async.Sequence;
import dev.tally.config.Settings;
import dev.tally.config.SpaceSettings;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the store says of its spaces at one time. Tombstones alone tell which life of a name is the
 * present one, so a store that is put back cannot disagree with itself about that.
 *
 * @param identity the store's
 * @param generations of each name that has a head: how many of its lives were deleted
 */
public record SpaceListing(
    long identity, Map<String, StoredSpace> notes, Map<String, Long> generations) {
  static final SpaceListing EMPTY = new SpaceListing(0, Map.of(), Map.of());

  private static final Logger log = LoggerFactory.getLogger(SpaceListing.class);
  private static final int HEADS_AT_ONCE = 16;

  public static Future<SpaceListing> read(Store store) {
    return EMPTY.reread(store, true);
  }

  /**
   * Fails while a database is being restored, since it then has no identity.
   *
   * @param allHeads false for only those whose notes have changed
   */
  Future<SpaceListing> reread(Store store, boolean allHeads) {
    return store
        .notes(StoredSpace.PREFIX)
        .compose(
            found ->
                store
                    .identity()
                    .compose(
                        now -> {
                          Map<String, StoredSpace> next = byName(found);
                          boolean all = allHeads || now != identity;
                          return !all && next.equals(notes)
                              ? succeededFuture(this)
                              : generations(
                                      store,
                                      name ->
                                          all || !Objects.equals(next.get(name), notes.get(name)))
                                  .map(lives -> new SpaceListing(now, next, lives));
                        }));
  }

  private static Map<String, StoredSpace> byName(List<Store.Note> found) {
    return found.stream()
        .collect(
            ImmutableMap.toImmutableMap(
                note -> note.key().substring(StoredSpace.PREFIX.length()), StoredSpace::decode));
  }

  private Future<Map<String, Long>> generations(Store store, Predicate<String> mayHaveChanged) {
    Map<String, Long> next =
        new HashMap<>(Maps.filterKeys(generations, name -> !mayHaveChanged.test(name)));
    return store
        .spaces()
        .compose(
            heads -> {
              Map<String, Space.Id> latest =
                  heads.stream()
                      .map(Space.Id::ofStored)
                      .filter(id -> mayHaveChanged.test(id.name()))
                      .collect(
                          Collectors.toMap(
                              Space.Id::name,
                              id -> id,
                              BinaryOperator.maxBy(
                                  Comparator.comparingLong(Space.Id::generation))));
              return Sequence.inGroups(
                  List.copyOf(latest.values()),
                  HEADS_AT_ONCE,
                  id ->
                      store
                          .tombstone(id.stored())
                          // A damaged head is its own space's trouble.
                          .otherwise(Optional.empty())
                          .onSuccess(
                              head ->
                                  next.put(
                                      id.name(), id.generation() + (head.isPresent() ? 1 : 0))));
            })
        .map(read -> Map.copyOf(next));
  }

  Space.Id idOf(String name) {
    return new Space.Id(name, generations.getOrDefault(name, 0L));
  }

  Stream<Space.Id> deleted() {
    return generations.entrySet().stream()
        .flatMap(
            each ->
                LongStream.range(0, each.getValue())
                    .mapToObj(life -> new Space.Id(each.getKey(), life)));
  }

  /** With no rules, unless they are those of the name's present life. */
  StoredSpace noteOf(String name) {
    StoredSpace note = notes.get(name);
    long generation = idOf(name).generation();
    return note != null && note.generation() == generation
        ? note
        : StoredSpace.withoutRules(note == null ? 0 : note.version(), generation);
  }

  /** The spaces whose rules come from the file, and so must hold for a node to start. */
  public List<Space> required(Settings settings) {
    return settings.spaces().keySet().stream()
        .filter(name -> storedRules(settings, name).isEmpty())
        .flatMap(name -> inFile(settings, name).stream())
        .map(SpaceSettings::space)
        .toList();
  }

  /** Empty unless the space goes by stored rules. The file's come first. */
  Optional<String> storedRules(Settings settings, String name) {
    return settings.declares(name) ? Optional.empty() : Optional.ofNullable(noteOf(name).rules());
  }

  List<SpaceSettings> served(Settings settings) {
    return Sets.union(settings.spaces().keySet(), notes.keySet()).stream()
        .flatMap(name -> served(settings, name).stream())
        .toList();
  }

  private Optional<SpaceSettings> served(Settings settings, String name) {
    try {
      return storedRules(settings, name).isEmpty()
          ? inFile(settings, name)
          : Optional.of(noteOf(name).read(settings, name, identity));
    } catch (Problem wrong) {
      log.error(
          "Space {}: its stored rules cannot be used until they are set again. Cause: {}",
          name,
          wrong.detail());
      return inFile(settings, name);
    }
  }

  private Optional<SpaceSettings> inFile(Settings settings, String name) {
    return Optional.ofNullable(settings.spaces().get(name))
        .map(space -> space.inStore(idOf(name).generation(), space.webhooks()));
  }
}
