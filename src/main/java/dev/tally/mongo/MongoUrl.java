package dev.tally.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ConnectionString;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.spi.dns.DnsClient;
import dev.tally.store.Indexes;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connection string, with the options that the promises depend on. The last of an option wins.
 *
 * @param authSource the database that holds the user; empty if there is no user
 */
record MongoUrl(String authority, String path, String options, String authSource) {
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

  /** It blocks: for {@code mongodb+srv} it reads a TXT record. */
  static MongoUrl parse(String url) {
    return parse(url, null);
  }

  /**
   * @param dns null for the system's
   */
  static MongoUrl parse(String url, @Nullable DnsClient dns) {
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("its URL must look like mongodb://host:27017/database");
    }
    MongoUrl given = new MongoUrl(parts.group(1), parts.group(2), parts.group(3), "");
    try {
      // The driver weighs the option, the TXT record, the mechanism and the path.
      MongoCredential user =
          new ConnectionString(given.authority + "/" + given.path + "?" + given.options, dns)
              .getCredential();
      return user == null
          ? given
          : new MongoUrl(given.authority, given.path, given.options, user.getSource());
    } catch (IllegalArgumentException | MongoException e) {
      throw new IllegalArgumentException("at " + given.hosts() + ": " + e.getMessage(), e);
    }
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
        authSource.isEmpty() ? "" : "authSource=" + URLEncoder.encode(authSource, UTF_8);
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
