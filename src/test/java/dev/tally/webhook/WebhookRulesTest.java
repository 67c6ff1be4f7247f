package dev.tally.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.tally.config.Settings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Place;
import dev.tally.query.NewLikes;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no receiver: the settings and the pauses. */
class WebhookRulesTest {
  private static final String SECRET = "whsec_" + "A".repeat(32);

  @Test
  void pausesDoubleFromASecondToFiveMinutes() {
    DeliveryState first =
        DeliveryState.at(new Bookmark(NewLikes.Cursor.START, -7, 5, new Place(-1, 2))).failed(0);
    List<DeliveryState> states =
        Stream.iterate(first, state -> state.failed(0)).limit(100).toList();

    assertThat(states)
        .map(state -> (int) state.until() / 1000)
        .startsWith(1, 2, 4, 8, 16, 32, 64, 128, 256, 300)
        .isSorted()
        .endsWith(300);
    assertThat(states).allMatch(state -> DeliveryState.decode(state.encode()).equals(state));
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://Blog.example, https://blog.example:443/",
    "http://my_app:3000?a=b#c, http://my_app:3000/?a=b",
    "http://u:p@[::1]/é, http://[::1]:80/%C3%A9"
  })
  void aUrlIsReadAsBrowsersReadIt(String url, String identity) {
    assertThat(read(SECRET, List.of(url)).get(0).endpoint().identity()).isEqualTo(identity);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "blog.example/hidden",
        "ftp://blog.example/hidden",
        "http:///hidden",
        "http://blog.example:70000/hidden",
        "http://blog.example:hidden/",
        "http://blog.example/hidden token"
      })
  void aBadUrlIsRefusedAndNotRepeated(String url) {
    assertRefused(SECRET, List.of(url), "webhooks[0].url must be an http or https URL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "whsec_hiddenAA",
        "hiddenAAAAAAAAAAAAAAAAAAAAAAAAAA",
        "whsec_hidden!AAAAAAAAAAAAAAAAAAAAAAAAA"
      })
  void aBadSecretIsRefusedAndNotRepeated(String secret) {
    assertRefused(secret, List.of("https://blog.example"), "webhooks[0].secret must be whsec_");
  }

  @Test
  void aSpaceHasUpToTenDifferentUrls() {
    List<String> urls = IntStream.range(0, 11).mapToObj(i -> "https://blog.example/" + i).toList();
    assertThat(read(SECRET, urls.subList(0, 10))).hasSize(10);
    assertRefused(SECRET, urls, "webhooks must be at most 10");
    assertRefused(SECRET, List.of("https://a.example", "https://a.example:443/"), "same url twice");
  }

  private static void assertRefused(String secret, List<String> urls, String message) {
    assertThatThrownBy(() -> read(secret, urls))
        .hasMessageContaining(message)
        .matches(refusal -> !Throwables.getStackTraceAsString(refusal).contains("hidden"));
  }

  private static List<WebhookSettings> read(String secret, List<String> urls) {
    JsonArray webhooks =
        new JsonArray(
            urls.stream().map(url -> JsonObject.of("url", url, "secret", secret)).toList());
    return Settings.read(
            JsonObject.of("spaces", JsonObject.of("posts", JsonObject.of("webhooks", webhooks))))
        .spaces()
        .get("posts")
        .webhooks();
  }
}
