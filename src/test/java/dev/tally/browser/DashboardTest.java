package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** It is 3 January in the space, 2 January in UTC and in the browser. */
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>&id=#%";
  private static final String SETTINGS =
      """
      {"keys": [{"key": "reader", "scope": "read"}],
       "spaces": {"blog": {"timezone": "Asia/Seoul", "kinds": ["like", "bookmark"],
                           "origins": ["https://blog.example"]}}}
      """;

  private static Chromium chromium;
  private static TestTally tally;

  private BrowserContext profile;
  private Page page;
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void start() {
    chromium = new Chromium();
    tally = TestTally.start(Mode.EMBEDDED, SETTINGS);
    List<JsonObject> events = new ArrayList<>();
    for (int i = 10; i < 22; i++) {
      events.add(JsonObject.of("type", "view", "content", "/posts/" + i, "user", "early"));
    }
    tally.events("blog", events);

    tally.clock().set(Instant.parse("2027-01-02T16:00:00Z"));
    events.clear();
    for (String user : List.of("alice", "bob", MARKUP)) {
      events.add(JsonObject.of("type", "view", "content", MARKUP, "user", user));
    }
    events.add(JsonObject.of("type", "like", "content", MARKUP, "user", MARKUP));
    events.add(
        JsonObject.of("type", "like", "content", "/kept", "user", "bob", "kind", "bookmark"));
    tally.events("blog", events);
    String query = "?space=blog&id=" + TestTally.escape(MARKUP);
    tally.ok("PUT", "/v1/contents/-/tags" + query, JsonObject.of("tags", List.of(MARKUP)).encode());
    Visitor visitor = new Visitor(tally);
    visitor
        .holding(visitor.ok("POST", "/public/token" + query).getString("token"))
        .ok("PUT", "/public/like" + query);
    tally.flush();
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
      tally.close();
    }
  }

  @BeforeEach
  void openProfile() {
    profile =
        chromium.profile(new Browser.NewContextOptions().setTimezoneId("America/Los_Angeles"));
    page = profile.newPage();
    page.onRequest(
        request -> {
          if (!request.url().startsWith(tally.url() + "/") || request.url().contains("reader")) {
            faults.add("asked for " + request.url());
          }
        });
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error") && !message.text().startsWith("Failed to load")) {
            faults.add(message.text());
          }
        });
  }

  @AfterEach
  void nothingThrewBrokeThePolicyOrLeftTheService() {
    profile.close();
    faults.addAll(chromium.errors);
    chromium.errors.clear();
    assertThat(faults).isEmpty();
  }

  @Test
  void itAsksForAKeyUntilSignedInAndAfterSigningOut() {
    assertThat(page.navigate(tally.url()).headerValue("Content-Security-Policy"))
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
    enterKey("wrong");
    assertThat(page.locator("[role=alert]")).hasText("Tally does not know this key.");
    enterKey("reader");
    assertThat(page.locator("h1")).hasText("Today");
    page.reload();
    page.getByText("Sign out").click();
    page.reload();
    assertThat(page.getByLabel("API key")).isFocused();
  }

  @Test
  void daysFollowTheSpacesZone() {
    signIn("");
    assertThat(page.locator("main")).containsText("Sunday, January 3, 2027 · Asia/Seoul");
    assertThat(page.locator(".value")).hasText(new String[] {"3", "3", "2"});
    assertThat(page.locator(".detail").first()).hasText("12 yesterday · 15 in all");
    assertThat(page.locator(".legend").first()).hasText("15 views4 visitors");

    page.locator("#from").fill("2027-01-02");
    page.locator("#to").fill("2027-01-02");
    page.locator("#show").click();
    assertThat(page.locator(".legend").first()).hasText("12 views1 visitors");
    page.locator(".u-over").first().hover();
    assertThat(page.locator(".legend time")).hasText("Jan 2, 2027");
  }

  @Test
  void rankingsPageFilterAndSwitchKind() {
    signIn("");
    Locator viewed = page.locator(".ranking.views bdi");
    assertThat(viewed).hasCount(10);
    page.getByText("Show more").first().click();
    assertThat(viewed).hasCount(13);
    page.locator("#kind").selectOption("bookmark");
    assertThat(page.locator(".ranking.likes bdi")).hasText(new String[] {"/kept"});
    page.locator("#prefix").fill("/posts/2");
    page.keyboard().press("Enter");
    assertThat(viewed).hasText(new String[] {"/posts/20", "/posts/21"});
  }

  @Test
  void markupInIdsUsersAndTagsIsShownAsText() {
    signIn("");
    page.locator(".ranking a").first().click();
    assertThat(page.locator("h1")).hasText(MARKUP);
    assertThat(page.locator(".value")).hasText(new String[] {"3", "3", "2", "0"});
    assertThat(page.locator(".likers")).containsText(MARKUP + "Jan 3, 2027, 1:00");
    assertThat(page.locator(".likers")).containsText("Anonymous visitor");
    assertThat(page.locator("main img")).hasCount(0);
    page.locator(".tags a").click();
    assertThat(page.locator(".ranking.views bdi")).hasText(new String[] {MARKUP});
  }

  @Test
  void anEmptySpaceSaysHowToBeginAndNoticesItsFirstEvent() {
    signIn("#overview?space=default");
    assertThat(page.locator("h1")).hasText("Nothing counted yet");
    String path = "/v1/contents/hello/views?user=1";
    assertThat(page.locator("main")).containsText(tally.url() + path);
    tally.ok("POST", path);
    tally.flush();
    assertThat(page.locator(".value")).hasText(new String[] {"1", "1", "0"});
  }

  @Test
  void healthShowsTheNodeAndAStoreThatIsAway() {
    signIn("#health");
    assertThat(page.locator(".value").first()).hasText("Healthy");
    assertThat(page.locator(".facts").first()).containsText("Likes3");
    page.route(
        "**/v1/days*",
        route ->
            route.fulfill(
                new Route.FulfillOptions().setStatus(503).setBody("{\"detail\":\"it is away\"}")));
    page.reload();
    assertThat(page.locator(".figure").first()).hasText("StatusDegradedit is away");
    page.getByText("Overview").click();
    assertThat(page.locator("[role=alert]")).hasText("it is away");
  }

  @Test
  void everyPageFitsAPhone() {
    page.setViewportSize(340, 700);
    signIn("");
    for (String link : List.of("overview", "content?id=" + "x".repeat(300), "setup", "health")) {
      page.navigate(tally.url() + "/#" + link);
      page.reload();
      assertThat(page.locator(".card").first()).isVisible();
      assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
          .as(link)
          .isLessThanOrEqualTo(340);
    }
  }

  private void signIn(String fragment) {
    page.navigate(tally.url() + "/" + fragment);
    enterKey("reader");
    assertThat(page.getByText("Sign out")).isVisible();
  }

  private void enterKey(String key) {
    page.getByLabel("API key").fill(key);
    page.keyboard().press("Enter");
  }
}
