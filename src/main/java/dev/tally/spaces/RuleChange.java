package dev.tally.spaces;

import dev.tally.config.Reach;
import dev.tally.config.Settings;
import dev.tally.model.Problem;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a request wants a space's rules to be.
 *
 * @param rules JSON in the shape of the settings. A secret that it leaves out stays.
 */
public record RuleChange(String name, String rules, Intent intent) {
  public static final String WEBHOOKS = "webhooks";
  private static final List<String> SECRETS = List.of("jwtSecret", WEBHOOKS);

  /** Every node reads all the rules each second. */
  private static final int MAX_BYTES = 64 << 10;

  public enum Intent {
    REPLACE,
    /** A space that exists is left alone. */
    CREATE,
    /** They are a backup's: its webhooks are paused, and the file's rules come before them. */
    RESTORE
  }

  /** A key that is limited to spaces may neither see nor set webhooks. */
  public static String within(Reach reach, String rules) {
    JsonObject json = StoredSpace.parse(rules);
    if (!reach.equals(Reach.ALL)) {
      json.remove(WEBHOOKS);
    }
    return json.encode();
  }

  /**
   * The note's next version.
   *
   * @param store the identity of the store that it is in
   * @throws Problem naming the rule that is wrong
   */
  StoredSpace applyTo(StoredSpace before, Settings settings, long store) {
    JsonObject next = StoredSpace.parse(rules);
    boolean setsWebhooks = next.containsKey(WEBHOOKS);
    JsonObject old = StoredSpace.parse(before.rules());
    SECRETS.stream()
        .filter(secret -> !next.containsKey(secret))
        .forEach(secret -> next.put(secret, old.getValue(secret)));
    if (next.toBuffer().length() > MAX_BYTES) {
      throw new Problem(413, "a space's rules must be at most " + MAX_BYTES + " bytes");
    }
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
    Map<String, Long> running = new HashMap<>();
    List<String> earlier = urlsOf(old, settings);
    for (int i = 0; before.webhookStore() == store && i < before.webhooksAdded().size(); i++) {
      running.put(earlier.get(i), before.webhooksAdded().get(i));
    }
    List<Long> added =
        intent == Intent.RESTORE
            ? List.of()
            : urlsOf(next, settings).stream()
                .map(url -> running.getOrDefault(url, version))
                .toList();
    return new StoredSpace(version, before.generation(), next.encode(), store, added);
  }

  private List<String> urlsOf(JsonObject all, Settings settings) {
    StoredSpace alone =
        new StoredSpace(
            0, 0, JsonObject.of(WEBHOOKS, all.getValue(WEBHOOKS)).encode(), 0, List.of());
    return alone.read(settings, name, 0).webhooks().stream()
        .map(webhook -> webhook.endpoint().identity())
        .toList();
  }
}
