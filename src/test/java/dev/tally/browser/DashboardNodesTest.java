package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The dashboard under /tally/, with each request going to the other of two nodes. */
class DashboardNodesTest extends DashboardFixture {
  private static RedisProcess redis;
  private static TestTally first;
  private static TestTally second;
  private static FaultyProxy balancer;
  private static Nginx nginx;

  @BeforeAll
  static void startNodes() throws IOException {
    Programs.require("nginx");
    redis = RedisProcess.started();
    first =
        TestTally.start(
            Mode.SERVERS, new JsonObject(SETTINGS).put("redisUrl", redis.url()).encode());
    second = first.anotherNode();
    AtomicInteger turn = new AtomicInteger();
    balancer = new FaultyProxy(() -> (turn.incrementAndGet() % 2 == 0 ? first : second).url());
    nginx = new Nginx(balancer.url());
  }

  @AfterAll
  static void stopNodes() throws Exception {
    for (AutoCloseable each : new AutoCloseable[] {nginx, balancer, second, first, redis}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @Override
  String address() {
    return nginx.url();
  }

  @Test
  void aNewSiteShowsNoErrorWhileANodeHasNotHeardOfIt() {
    signIn(ADMIN, "add");
    page.evaluate(
        """
        window.seen = '';
        new MutationObserver(() => seen += document.body.textContent)
          .observe(document.body, {subtree: true, childList: true})
        """);
    page.locator("#site-address").fill("www.shop.example");
    button("Add the site").click();
    assertTexts("h1", "Waiting for the first view");
    assertThat(page.locator("pre").first())
        .hasText(
            "<script defer src=\"%s/tally.js\" data-space=\"shop.example\"></script>"
                .formatted(address()));

    for (TestTally node : List.of(first, second)) {
      ScriptFixture.until(
          () -> node.send("GET", "/v1/totals?space=shop.example", null).statusCode() == 200);
    }
    second.events("shop.example", List.of(view("/a")));
    refreshUntil(page.locator("h1"), "Today");
    assertTexts(".value", "1", "0", "0");
    assertThat((String) page.evaluate("seen")).doesNotContain("No such space", "cannot find");
  }

  @Test
  void everyPageSaysThatItsFiguresMayBeStaleWhileRedisIsAway() {
    first.events("blog", List.of(view("/a"), describe("/a", "A", "news")));
    first.flush();
    signIn(READER, "overview?space=blog");
    assertTexts("#viewed .id", "/a");
    redis.kill();
    try {
      refreshUntil(page.locator("#notice"), "Tally cannot reach Redis");
      for (String link : List.of("content?id=/a", "tags", "search?q=a", "health")) {
        open(link);
        assertThat(page.locator("#notice")).containsText("Figures may be stale");
      }
      assertThat(page.locator(".value").first()).hasText("Degraded");
    } finally {
      redis.start();
    }
    refreshUntil(page.locator(".value"), "Healthy");
    assertThat(page.locator("#notice")).isEmpty();
    for (TestTally node : List.of(first, second)) {
      ScriptFixture.until(() -> node.send("POST", "/v1/flush", null).statusCode() == 204);
    }
  }
}
