package dev.tally.spaces;

import com.google.common.collect.Streams;
import dev.tally.config.Settings;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Problem;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a request wants a space's rules to be.
 *
 * @param rules JSON in the shape of the settings. A secret that it leaves out stays.
 * @param onlyIfNew whether a space that exists is to be left alone
 */
public record RuleChange(String name, String rules, boolean onlyIfNew) {
  public static final String WEBHOOKS = "webhooks";
  private static final List<String> SECRETS = List.of("jwtSecret", WEBHOOKS);

  /** Every node reads all the rules each second. */
  private static final int MAX_BYTES = 64 << 10;

  /**
   * The note's next version.
   *
   * @param store the identity of the store that it is in
   * @throws Problem naming the rule that is wrong
   */
  StoredSpace applyTo(StoredSpace before, Settings settings, long store) {
    JsonObject next = new JsonObject(rules);
    boolean setsWebhooks = next.containsKey(WEBHOOKS);
    JsonObject old = before.rules() == null ? new JsonObject() : new JsonObject(before.rules());
    SECRETS.stream()
        .filter(secret -> !next.containsKey(secret))
        .forEach(secret -> next.put(secret, old.getValue(secret)));
    if (next.toBuffer().length() > MAX_BYTES) {
      throw new Problem(413, "a space's rules must be at most " + MAX_BYTES + " bytes");
    }
    List<WebhookSettings> webhooks = read(settings, next).webhooks();
    long version = before.version() + 1;
    if (!setsWebhooks) {
      return new StoredSpace(
          version,
          before.generation(),
          next.encode(),
          before.webhookStore(),
          before.webhooksAdded());
    }
    // One that was running keeps its place in the feed.
    Map<String, Long> running =
        before.webhookStore() != store
            ? Map.of()
            : Streams.zip(
                    read(settings, JsonObject.of(WEBHOOKS, old.getValue(WEBHOOKS)))
                        .webhooks()
                        .stream(),
                    before.webhooksAdded().stream(),
                    (webhook, added) -> Map.entry(webhook.endpoint().identity(), added))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return new StoredSpace(
        version,
        before.generation(),
        next.encode(),
        store,
        webhooks.stream()
            .map(webhook -> running.getOrDefault(webhook.endpoint().identity(), version))
            .toList());
  }

  private SpaceSettings read(Settings settings, JsonObject json) {
    try {
      return settings.storedSpace(name, json);
    } catch (IllegalArgumentException wrong) {
      throw Problem.invalid(String.valueOf(wrong.getMessage()));
    }
  }
}
