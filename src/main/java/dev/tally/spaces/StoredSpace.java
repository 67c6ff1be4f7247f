package dev.tally.spaces;

import com.google.common.collect.ImmutableMap;
import dev.tally.config.Settings;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Store;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The store's note of a name. It outlives the space, so that the next one of that name is another.
 *
 * @param rules JSON in the shape of the settings, secrets too; null once it is deleted
 * @param webhookStore the {@link Store#identity} of the store in which its webhooks were set
 * @param webhooksAdded for each, the version of this note that added it
 */
public record StoredSpace(
    long version,
    long generation,
    @Nullable String rules,
    long webhookStore,
    List<Long> webhooksAdded) {
  static final StoredSpace NONE = new StoredSpace(0, 0, null, 0, List.of());
  private static final String PREFIX = "space/";

  /** By name, in order. */
  public static Future<Map<String, StoredSpace>> readAll(Store store) {
    return store
        .notes(PREFIX)
        .map(
            notes ->
                notes.stream()
                    .collect(
                        ImmutableMap.toImmutableMap(
                            note -> note.key().substring(PREFIX.length()), StoredSpace::decode)));
  }

  private static StoredSpace decode(Store.Note note) {
    Decoder in = new Decoder(note.body().getBytes()).format();
    return new StoredSpace(
        note.version(), in.number(), in.optional(in::text), in.fixed(), in.list(in::number));
  }

  Store.Note toNote(String name) {
    Encoder out = new Encoder(256).format().number(generation);
    out.optional(rules, out::text).fixed(webhookStore).list(webhooksAdded, out::number);
    return new Store.Note(PREFIX + name, version, Buffer.buffer(out.toBytes()));
  }

  /** The clock keeps a generation from coming twice in a store that was put back. */
  StoredSpace deleted(long now) {
    return new StoredSpace(version + 1, Math.max(generation + 1, now / 1000), null, 0, List.of());
  }

  /** With the rules of an earlier version, or of another store. */
  StoredSpace takingOver(StoredSpace other) {
    return new StoredSpace(
        version + 1, generation, other.rules, other.webhookStore, other.webhooksAdded);
  }

  /** No store is known to have set its webhooks, so they are paused. */
  static StoredSpace ofBackup(String rules) {
    return new StoredSpace(0, 0, rules, 0, List.of());
  }

  /**
   * What is served under this name. The file's rules come before stored ones.
   *
   * @param store the identity of the store that it is in
   * @throws IllegalArgumentException if the stored rules are not valid
   */
  Optional<SpaceSettings> served(Settings settings, String name, long store) {
    SpaceSettings inFile = settings.spaces().get(name);
    if (rules == null || (inFile != null && inFile.declared())) {
      return Optional.ofNullable(inFile).map(space -> space.inStore(generation, space.webhooks()));
    }
    SpaceSettings space = settings.storedSpace(name, new JsonObject(rules));
    boolean paused = webhookStore != store || webhooksAdded.isEmpty();
    List<WebhookSettings> webhooks =
        IntStream.range(0, space.webhooks().size())
            .mapToObj(
                i -> space.webhooks().get(i).asStored(paused ? 0 : webhooksAdded.get(i), paused))
            .toList();
    return Optional.of(space.inStore(generation, webhooks));
  }
}
