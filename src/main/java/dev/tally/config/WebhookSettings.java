package dev.tally.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.io.BaseEncoding;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;

/**
 * Where a space's new likes are sent. A URL may hold secrets too, so no message repeats one.
 *
 * @param secret {@code whsec_} and a key in base64
 * @param added tells one that was removed and set again from its earlier self; 0 in the file
 * @param paused whether it was set in another store, of which this one is a copy
 */
public record WebhookSettings(Endpoint endpoint, String secret, long added, boolean paused) {
  private static final int MAX_WEBHOOKS = 10;
  private static final int MAX_URL_CHARS = 2048;
  private static final String SECRET_PREFIX = "whsec_";

  /** As the Standard Webhooks specification has them. */
  private static final int MIN_KEY_BYTES = 24, MAX_KEY_BYTES = 64;

  /**
   * @param target the path and the query
   * @param credentials {@code user:password}, or empty
   */
  public record Endpoint(boolean tls, String host, int port, String target, String credentials) {
    /** What makes it the same webhook from one start to the next. */
    public String identity() {
      return this + target;
    }

    @Override
    public String toString() {
      return (tls ? "https://" : "http://") + host + ":" + port;
    }
  }

  public WebhookSettings asStored(long addedIn, boolean isPaused) {
    return new WebhookSettings(endpoint, secret, addedIn, isPaused);
  }

  static List<WebhookSettings> readAll(Section space) {
    List<WebhookSettings> all =
        space.sections("webhooks").stream().map(WebhookSettings::read).toList();
    if (all.size() > MAX_WEBHOOKS) {
      throw new IllegalArgumentException(
          space.name("webhooks") + " must be at most " + MAX_WEBHOOKS);
    } else if (all.stream().map(each -> each.endpoint.identity()).distinct().count() < all.size()) {
      throw new IllegalArgumentException(space.name("webhooks") + " has the same url twice");
    }
    return all;
  }

  private static WebhookSettings read(Section section) {
    WebhookSettings webhook =
        new WebhookSettings(
            section.get("url", "", WebhookSettings::parseUrl),
            section.get("secret", "", WebhookSettings::parseSecret),
            0,
            false);
    section.refuseUnknownKeys();
    return webhook;
  }

  private static Endpoint parseUrl(String text) {
    URL url;
    try {
      // A URI alone has no host if the name holds an underscore, as a container's may.
      url = new URI(new URI(text).toASCIIString()).toURL();
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException quotesTheUrl) {
      throw badUrl();
    }
    int port = url.getPort() == -1 ? url.getDefaultPort() : url.getPort();
    if (text.length() > MAX_URL_CHARS
        || !url.getProtocol().matches("https?")
        || !Strings.nullToEmpty(url.getHost()).matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")
        || port < 1
        || port > 65535) {
      throw badUrl();
    }
    String user = Strings.nullToEmpty(url.getUserInfo());
    String credentials = user.isEmpty() || user.contains(":") ? user : user + ":";
    return new Endpoint(
        url.getProtocol().equals("https"),
        url.getHost().toLowerCase(Locale.ROOT),
        port,
        url.getPath().isEmpty() ? "/" + url.getFile() : url.getFile(),
        URLDecoder.decode(credentials.replace("+", "%2B"), UTF_8));
  }

  private static IllegalArgumentException badUrl() {
    return new IllegalArgumentException(
        "must be an http or https URL with an ASCII host and at most "
            + MAX_URL_CHARS
            + " characters, such as https://blog.example/hooks/likes");
  }

  private static String parseSecret(String text) {
    String key = text.startsWith(SECRET_PREFIX) ? text.substring(SECRET_PREFIX.length()) : "";
    BaseEncoding base64 = BaseEncoding.base64();
    byte[] bytes = base64.canDecode(key) ? base64.decode(key) : new byte[0];
    if (bytes.length < MIN_KEY_BYTES || bytes.length > MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "must be %s and then %d to %d bytes in base64, as `openssl rand -base64 32` prints"
              .formatted(SECRET_PREFIX, MIN_KEY_BYTES, MAX_KEY_BYTES));
    }
    return SECRET_PREFIX + base64.encode(bytes);
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
