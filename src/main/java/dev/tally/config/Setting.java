package dev.tally.config;

import com.google.common.base.CaseFormat;
import java.util.Locale;

/**
 * The settings that a flag or an environment variable can give. Its name spells all three forms.
 */
public enum Setting {
  HOST("127.0.0.1", "The address to listen on."),
  PORT("8080", "The port to listen on; 0 picks a free one."),
  IDLE_TIMEOUT("75s", "When a silent connection is closed. Keep it above your load balancer's."),
  API_KEY("", "An admin key. Embedded, one is made at the first start and kept in DATA/api-key."),
  DATA("./data", "The embedded store's folder."),
  REDIS_URL("", "redis:// or rediss://; a comma-separated list for Sentinel and Cluster."),
  MONGO_URL("", "mongodb:// or mongodb+srv://. Give both URLs, or neither."),
  REDIS_MODE("single", "single, sentinel or cluster."),
  REDIS_MASTER("", "The master's name, for Sentinel."),
  REDIS_SENTINEL_AUTH(
      "", "The Sentinels' own login, if not the URL's: user:password, :password or none."),
  FLUSH_INTERVAL("2s", "How often counts are written to the store."),
  COOLDOWN("30m", "How soon a viewer's next view counts: 0, a duration up to 24h, or once."),
  TIMEZONE("UTC", "The IANA zone in which days begin."),
  TRUSTED_PROXIES(
      "private",
      "Whose forwarding header is believed: comma-separated address ranges, private, or none."),
  IP_HEADER("X-Forwarded-For", "The header in which trusted proxies name the client.");

  private final String fallback;
  private final String description;

  Setting(String fallback, String description) {
    this.fallback = fallback;
    this.description = description;
  }

  /** Its key in the YAML file and in a deployment's config. */
  public String key() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
  }

  public String variable() {
    return "TALLY_" + name();
  }

  public String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Empty if it has no default. */
  public String fallback() {
    return fallback;
  }

  public String description() {
    return description;
  }

  /** All its names, since a message cannot know which the user gave. */
  String label() {
    return key() + " (" + variable() + ", " + flag() + ")";
  }
}
