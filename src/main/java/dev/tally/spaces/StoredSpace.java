package dev.tally.spaces;

import dev.tally.config.Settings;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Problem;
import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Store;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The store's note of a space's rules.
 *
 * @param generation the life of the name that they are for; they end with it
 * @param rules JSON in the shape of the settings, secrets too; null for none
 * @param webhookStore the {@link Store#identity} of the store in which its webhooks were set
 * @param webhooksAdded for each, the version of this note that added it; empty after a restore
 */
record StoredSpace(
    long version,
    long generation,
    @Nullable String rules,
    long webhookStore,
    List<Long> webhooksAdded) {
  static final String PREFIX = "space/";

  static StoredSpace withoutRules(long version, long generation) {
    return new StoredSpace(version, generation, null, 0, List.of());
  }

  static StoredSpace decode(Store.Note note) {
    Decoder in = new Decoder(note.body().getBytes()).format();
    return new StoredSpace(
        note.version(), in.number(), in.optional(in::text), in.fixed(), in.list(in::number));
  }

  Store.Note toNote(String name) {
    Encoder out = new Encoder(256).format().number(generation);
    out.optional(rules, out::text).fixed(webhookStore).list(webhooksAdded, out::number);
    return new Store.Note(PREFIX + name, version, Buffer.buffer(out.toBytes()));
  }

  StoredSpace undoing(StoredSpace later) {
    return new StoredSpace(later.version + 1, generation, rules, webhookStore, webhooksAdded);
  }

  /**
   * @param store the identity of the store that it is in
   * @throws Problem if its rules are not valid
   */
  SpaceSettings read(Settings settings, String name, long store) {
    SpaceSettings space;
    try {
      space = settings.storedSpace(name, parse(rules));
    } catch (IllegalArgumentException wrong) {
      throw Problem.invalid(String.valueOf(wrong.getMessage()));
    }
    boolean paused = webhookStore != store || webhooksAdded.isEmpty();
    List<WebhookSettings> webhooks =
        IntStream.range(0, space.webhooks().size())
            .mapToObj(
                i -> space.webhooks().get(i).asStored(paused ? 0 : webhooksAdded.get(i), paused))
            .toList();
    return space.inStore(generation, webhooks);
  }

  static JsonObject parse(@Nullable String rules) {
    try {
      return rules == null ? new JsonObject() : new JsonObject(rules);
    } catch (DecodeException quotesTheSecrets) {
      throw Problem.invalid("a space's rules must be a JSON object");
    }
  }
}
