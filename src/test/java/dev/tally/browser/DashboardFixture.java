package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * Chromium, and for each test an empty Tally behind a faulty proxy. It is 18:00 on 2 January in the
 * spaces, and the browser is in Los Angeles.
 */
abstract class DashboardFixture {
  static final String READER = "reader-key";
  static final String WRITER = "writer-key";
  static final String ADMIN = TestTally.KEY;
  static final String SETTINGS =
      Visitor.json(
              """
              {'timezone': 'Asia/Seoul',
               'keys': [{'key': 'reader-key', 'scope': 'read'}, {'key': 'writer-key', 'scope': 'write'}],
               'spaces': {
                 'blog': {'ids': 'url', 'kinds': ['like', 'bookmark'], 'origins': ['https://blog.example']},
                 'forum': {'counters': ['shares'],
                           'choices': {'vote': {'up': 1, 'down': -1},
                                       'stars': {'bad': 1, 'fair': 2, 'good': 3}}}}}
              """)
          .encode();

  private static Chromium chromium;
  static FaultyProxy proxy;
  static TestTally tally;

  BrowserContext profile;
  Page page;
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void startBrowser() {
    chromium = new Chromium();
    proxy = new FaultyProxy(() -> tally.url());
  }

  @AfterAll
  static void stopBrowser() {
    if (chromium != null) {
      chromium.close();
      chromium = null;
      proxy.close();
    }
  }

  /** Where the browser finds the dashboard, without the last slash. */
  String address() {
    return proxy.url();
  }

  @BeforeEach
  void openProfile() {
    tally = TestTally.start(Mode.EMBEDDED, SETTINGS);
    proxy.reset();
    profile =
        chromium.profile(new Browser.NewContextOptions().setTimezoneId("America/Los_Angeles"));
    profile.clock().install();
    page = profile.newPage();
    page.onRequest(
        request -> {
          String url = request.url();
          if (!url.startsWith(address() + "/") || url.contains("-key")) {
            faults.add("asked for " + url);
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
    tally.close();
    faults.addAll(chromium.errors);
    chromium.errors.clear();
    assertThat(faults).isEmpty();
  }

  void signIn(String key, String fragment) {
    page.navigate(address() + "/#" + fragment);
    enterKey(key);
    assertThat(page.locator("#space")).isVisible();
    awaitLoaded();
  }

  void enterKey(String key) {
    page.getByLabel("API key").fill(key);
    page.keyboard().press("Enter");
  }

  void open(String fragment) {
    awaitNewPage(() -> page.navigate(address() + "/#" + fragment));
  }

  /** Does something that draws a page, and waits until all of that has loaded. */
  void awaitNewPage(Runnable action) {
    page.evaluate("document.querySelector('main').ariaBusy = 'left'");
    action.run();
    awaitLoaded();
  }

  void awaitLoaded() {
    assertThat(page.locator("main")).hasAttribute("aria-busy", "false");
  }

  /** Moves the browser's clock from one refresh to the next until the element holds the text. */
  void refreshUntil(Locator locator, String text) {
    page.waitForCondition(
        () -> {
          if (String.join("|", locator.allTextContents()).contains(text)) {
            return true;
          }
          page.clock().fastForward(4000);
          page.waitForTimeout(150);
          return false;
        });
  }

  Locator button(String name) {
    return page.getByRole(
        AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator card(String title) {
    return page.locator(".card:has(> header > h2:text-is('" + title + "'))");
  }

  void assertTexts(String selector, String... texts) {
    assertThat(page.locator(selector)).hasText(texts);
  }

  /** Sends the events, and flushes. */
  static void send(String space, List<JsonObject> events) {
    assertThat(tally.events(space, events)).noneMatch(result -> result.containsKey("error"));
    tally.flush();
  }

  static void send(String space, JsonObject... events) {
    send(space, List.of(events));
  }

  static void sendViews(String space, String id, int count) {
    send(space, Collections.nCopies(count, view(id)));
  }

  static JsonObject view(String id) {
    return JsonObject.of("type", "view", "content", id);
  }

  static JsonObject like(String id, String user, String kind) {
    return JsonObject.of("type", "like", "content", id, "user", user, "kind", kind);
  }

  static JsonObject describe(String id, String title, String... tags) {
    return JsonObject.of("type", "describe", "content", id, "title", title, "tags", List.of(tags));
  }

  /** One view each for /posts/0001 and on, which so rank in that order. */
  static List<JsonObject> posts(int count) {
    List<JsonObject> events = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      events.add(view("/posts/%04d".formatted(i)));
    }
    return events;
  }
}
