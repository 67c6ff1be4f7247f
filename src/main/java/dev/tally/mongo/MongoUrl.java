package dev.tally.mongo;

import dev.tally.store.Indexes;
import io.vertx.core.json.JsonObject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A connection string, with the options that the promises depend on. The last of an option wins.
 */
record MongoUrl(String authority, String path, String options) {
  private static final Pattern PARTS =
      Pattern.compile("(mongodb(?:\\+srv)?://[^/?]+)/?([^?]*)\\??(.*)");

  private static final String DEFAULTS =
      "appName=tally&serverSelectionTimeoutMS=5000&connectTimeoutMS=5000&socketTimeoutMS="
          + (Indexes.MAX_SUM_SECONDS + 10) * 1000;

  /**
   * The journal is trimmed on the strength of these writes, and rows are rebuilt from these reads.
   */
  private static final String FORCED =
      "w=majority&journal=true&readConcernLevel=majority&readPreference=primary";

  static MongoUrl parse(String url) {
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("its URL must look like mongodb://host:27017/database");
    }
    return new MongoUrl(parts.group(1), parts.group(2), parts.group(3));
  }

  String database() {
    return path.isEmpty() ? "tally" : path;
  }

  String hosts() {
    return authority.substring(
        Math.max(authority.lastIndexOf('@') + 1, authority.indexOf("//") + 2));
  }

  /** Users are still looked for where the URL as given would look. */
  JsonObject config(String database) {
    String source =
        path.isEmpty() || !authority.contains("@") || options.contains("authMechanism=")
            ? ""
            : "authSource=" + path;
    String query =
        Stream.of(DEFAULTS, source, options, FORCED)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("&"));
    return new JsonObject()
        .put("connection_string", authority + "/?" + query)
        .put("db_name", database);
  }

  @Override
  public String toString() {
    return hosts();
  }
}
