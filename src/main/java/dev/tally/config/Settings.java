package dev.tally.config;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.tally.model.Cooldown;
import dev.tally.model.Space;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that can be set, checked.
 *
 * @param makesKey whether the embedded store's folder supplies the admin key
 * @param address what the event-bus addresses begin with
 * @param spaces those that it declares, and the default one
 */
public record Settings(
    boolean http,
    String host,
    int port,
    Duration idleTimeout,
    List<ApiKey> keys,
    boolean makesKey,
    Backend backend,
    Duration flushInterval,
    TrustedProxies trustedProxies,
    String ipHeader,
    String address,
    Cooldown cooldown,
    ZoneId timezone,
    Map<String, SpaceSettings> spaces) {
  public static final int MAX_SPACES = 1000;

  /**
   * @param config in the shape of the YAML file
   * @throws IllegalArgumentException naming the setting that is wrong
   */
  public static Settings read(JsonObject config) {
    Section root = new Section("", config);
    boolean http = root.get("http", "true", Section::flag);
    Backend backend = backend(root);
    String adminKey = root.get(Setting.API_KEY, key -> key.isEmpty() ? key : key(key));
    List<ApiKey> keys = keys(root, adminKey);
    if (http && keys.isEmpty() && backend instanceof Backend.Servers) {
      throw new IllegalArgumentException(
          "with Redis and MongoDB, " + Setting.API_KEY.label() + " or keys must be set");
    }
    Cooldown cooldown = root.get(Setting.COOLDOWN, SpaceSettings::cooldown);
    ZoneId timezone = root.get(Setting.TIMEZONE, SpaceSettings::timezone);
    Settings settings =
        new Settings(
            http,
            root.get(Setting.HOST, host -> host),
            root.get(Setting.PORT, port -> Section.number(port, 0, 65535)),
            root.get(Setting.IDLE_TIMEOUT, Settings::idleTimeout),
            keys,
            http && adminKey.isEmpty() && backend instanceof Backend.Embedded,
            backend,
            root.get(Setting.FLUSH_INTERVAL, Settings::flushInterval),
            TrustedProxies.read(root),
            root.get(Setting.IP_HEADER, header -> header),
            root.get("address", "tally", address -> address),
            cooldown,
            timezone,
            spaces(root, cooldown, timezone));
    root.refuseUnknownKeys();
    return settings;
  }

  public boolean declares(String space) {
    return spaces.containsKey(space) && spaces.get(space).declared();
  }

  /**
   * A space that the file does not declare, with the file's defaults.
   *
   * @throws IllegalArgumentException naming the rule that is wrong
   */
  public SpaceSettings storedSpace(String name, JsonObject rules) {
    return SpaceSettings.read(name, new Section("", rules), false, cooldown, timezone);
  }

  private static List<ApiKey> keys(Section root, String adminKey) {
    List<ApiKey> keys = new ArrayList<>();
    if (!adminKey.isEmpty()) {
      keys.add(new ApiKey(adminKey, Scope.ADMIN, Reach.ALL));
    }
    for (Section entry : root.sections("keys")) {
      keys.add(
          new ApiKey(
              entry.get("key", "", Settings::key),
              entry.get("scope", "", scope -> Section.choice(Scope.class, scope)),
              reach(entry)));
      entry.refuseUnknownKeys();
    }
    return List.copyOf(keys);
  }

  /** An empty list is refused, since it could mean all as well as none. */
  private static Reach reach(Section key) {
    List<String> names = key.list("spaces", SpaceSettings::name);
    if (names.isEmpty() && key.keys().contains("spaces")) {
      throw new IllegalArgumentException(
          key.name("spaces") + " must name a space, or be left out to reach all");
    }
    return names.isEmpty() ? Reach.ALL : new Reach(ImmutableSet.copyOf(names));
  }

  private static String key(String key) {
    if (!key.matches("[!-~]{1,512}")) {
      throw new IllegalArgumentException("must be 1 to 512 ASCII characters without spaces");
    }
    return key;
  }

  private static Duration flushInterval(String text) {
    return Section.duration(text)
        .filter(
            interval -> interval.toMillis() >= 10 && interval.compareTo(Duration.ofHours(24)) <= 0)
        .orElseThrow(() -> Section.mustBe("a duration from 10ms to 24h, such as 2s", text));
  }

  /** Live counts and long operations show life only every 20 seconds. */
  private static Duration idleTimeout(String text) {
    return Section.duration(text)
        .filter(idle -> idle.toSeconds() >= 30 && idle.compareTo(Duration.ofHours(24)) <= 0)
        .orElseThrow(() -> Section.mustBe("a duration from 30s to 24h, such as 75s", text));
  }

  private static Backend backend(Section root) {
    Path folder = root.get(Setting.DATA, Path::of);
    List<URI> redis = root.list(Setting.REDIS_URL, RedisUrls::parse);
    String mongo = root.get(Setting.MONGO_URL, Settings::mongoUrl);
    Backend.RedisMode mode =
        root.get(Setting.REDIS_MODE, text -> Section.choice(Backend.RedisMode.class, text));
    String master = root.get(Setting.REDIS_MASTER, name -> name);
    Optional<String> sentinelLogin =
        root.get(Setting.REDIS_SENTINEL_AUTH, RedisUrls::sentinelLogin);
    if (redis.isEmpty() && mongo.isEmpty()) {
      return new Backend.Embedded(folder);
    } else if (redis.isEmpty() || mongo.isEmpty()) {
      throw new IllegalArgumentException(
          Setting.REDIS_URL.label()
              + " and "
              + Setting.MONGO_URL.label()
              + " must be set together");
    } else if (mode == Backend.RedisMode.SENTINEL && master.isEmpty()) {
      throw new IllegalArgumentException(
          Setting.REDIS_MASTER.label() + " must be set for Sentinel");
    } else if (mode == Backend.RedisMode.SINGLE && redis.size() > 1) {
      throw new IllegalArgumentException(
          Setting.REDIS_URL.label()
              + " is a list, so "
              + Setting.REDIS_MODE.label()
              + " must be sentinel or cluster");
    } else if (mode == Backend.RedisMode.CLUSTER
        && redis.stream().anyMatch(url -> !url.getPath().isEmpty())) {
      throw new IllegalArgumentException(
          Setting.REDIS_URL.label() + " must name no database, since a Cluster has only one");
    }
    return new Backend.Servers(redis, mode, master, sentinelLogin, mongo);
  }

  private static String mongoUrl(String text) {
    if (!text.isEmpty() && !text.matches("mongodb(\\+srv)?://[^/?].*")) {
      throw new IllegalArgumentException("must look like mongodb://host:27017/database");
    }
    return text;
  }

  private static Map<String, SpaceSettings> spaces(
      Section root, Cooldown cooldown, ZoneId timezone) {
    Section declared = root.section("spaces");
    if (declared.keys().size() > MAX_SPACES) {
      throw new IllegalArgumentException("spaces must be at most " + MAX_SPACES);
    }
    Map<String, SpaceSettings> spaces = new LinkedHashMap<>();
    for (String name : Iterables.concat(List.of(Space.DEFAULT), declared.keys())) {
      spaces.put(
          name,
          SpaceSettings.read(
              name, declared.section(name), declared.keys().contains(name), cooldown, timezone));
    }
    return Collections.unmodifiableMap(spaces);
  }
}
