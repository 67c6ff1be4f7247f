package dev.tally.browser;

import static dev.tally.browser.Visitor.header;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QuotasTest {
  private TestTally tally;
  private Visitor office;
  private Visitor neighbour;

  private void start(String limits) {
    tally = Visitor.start(Mode.EMBEDDED, "{'limits':{" + limits + "}}");
    office = new Visitor(tally).from("203.0.113.1");
    neighbour = office.from("203.0.113.2");
  }

  @AfterEach
  void stop() {
    tally.close();
  }

  @Test
  void requestsAreLimitedUntilTheMinuteEnds() {
    start("'requestsPerMinute':2");
    office.counts("/a");
    tally.clock().advance(Duration.ofSeconds(20));
    office.view("/a");
    HttpResponse<String> refusal = office.refused("GET", "/public/top", 429, "requestsPerMinute");
    assertThat(header(refusal, "Retry-After")).isEqualTo("40");
    assertThat(header(refusal, "Access-Control-Allow-Origin")).isEqualTo(Visitor.BLOG);
    neighbour.counts("/a");
    office.ok("GET", "/public/totals?space=other");
    tally.clock().advance(Duration.ofSeconds(40));
    office.counts("/a");
  }

  @Test
  void onlyIdsWithoutCountsAreNew() {
    start("'newIdsPerHour':2");
    tally.ok("POST", "/v1/contents/-/views?id=/old");
    office.view("/new-1");
    office.view("/new-1");
    office.with("User-Agent", "Googlebot/2.1").view("/crawled");
    Visitor liker = office.withNewToken();
    liker.ok("PUT", "/public/like?id=/new-2");

    office.refused("POST", "/public/view?id=/new-3", 429, "newIdsPerHour");
    liker.refused("DELETE", "/public/like?id=/new-3", 429, "newIdsPerHour");
    assertThat(office.counts("/new-3").getLong("views")).isZero();
    assertThat(office.view("/old").getLong("views")).isEqualTo(2);
    neighbour.view("/new-3");
    assertThat(office.view("/new-3").getLong("views")).isEqualTo(2);

    tally.clock().advance(Duration.ofHours(1));
    office.view("/new-4");
  }

  @Test
  void knownViewersGoOnWhenNewOnesAreRefused() {
    start("'viewersPerDay':2");
    Visitor third = office.with("User-Agent", Visitor.AGENT + " 3");
    office.view("/a");
    office.with("User-Agent", Visitor.AGENT + " 2").view("/a");
    third.refused("POST", "/public/view?id=/a", 429, "viewersPerDay");
    third.refused("POST", "/public/view?id=/a", 429, "viewersPerDay");
    assertThat(office.view("/b").getBoolean("counted")).isTrue();
    tally.clock().advance(Duration.ofDays(1));
    assertThat(third.view("/a").getLong("views")).isEqualTo(3);
  }

  @Test
  void anIpv6NetworkIsOneAddress() {
    start("'viewersPerDay':2");
    office.from("2001:db8:0:1::1").view("/a");
    office.from("2001:db8:0:1:ffff::2").view("/a");
    office.from("2001:db8:0:1::3").refused("POST", "/public/view?id=/a", 429, "viewersPerDay");
    assertThat(office.from("2001:db8:0:2::1").view("/a").getLong("views")).isEqualTo(3);
  }

  @Test
  void theDefaultsAdmitAnOfficeAndNoMore() {
    start("");
    for (int i = 0; i < 1000; i++) {
      office.with("User-Agent", Visitor.AGENT + " " + i).view("/" + i);
    }
    for (int i = 0; i < 200; i++) {
      office.withNewToken();
    }
    office.refused("POST", "/public/view?id=/1", 429, "viewersPerDay of 1000");
    office
        .with("User-Agent", Visitor.AGENT + " 1")
        .refused("POST", "/public/view?id=/more", 429, "newIdsPerHour of 1000");
    office.refused("POST", "/public/token", 429, "tokensPerDay of 200");
    neighbour.withNewToken();
  }
}
