package dev.tally.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Chromium, a site, and a Tally behind a faulty proxy. Every view counts. */
abstract class ScriptFixture {
  static final String VIEWS = "<span id=views data-tally=views>?</span>";
  static final String HEART = "<tally-like></tally-like>";

  private static Chromium chromium;
  static TestSite site;
  static TestTally tally;
  static FaultyProxy proxy;

  BrowserContext profile;
  Page page;
  private final List<String> console = new ArrayList<>();

  @BeforeAll
  static void start() {
    chromium = new Chromium();
    site = new TestSite();
    tally = startTally(site);
    proxy = new FaultyProxy(tally::url);
  }

  static TestTally startTally(TestSite site) {
    String spaces =
        """
        {'spaces': {
          'default': {'ids': 'url', 'origins': ['SITE', 'https://blog.example'], 'cooldown': '0',
                      'kinds': ['like', '🎉'], 'jwtSecret': 'SECRET'},
          'votes': {'origins': ['SITE'], 'jwtSecret': 'SECRET', 'counters': ['shares'],
                    'choices': {'vote': {'up': 1, 'down': -1},
                                'stars': {'good': 3, 'bad': 1, 'fair': 2}}},
          'closed': {},
          'exact': {'origins': ['SITE'], 'cooldown': '0'},
          'members': {'origins': ['SITE'], 'anonymousLikes': false},
          'full': {'origins': ['SITE'], 'limits': {'tokensPerDay': 0}}}}
        """;
    return TestTally.start(
        Mode.EMBEDDED,
        Visitor.json(spaces.replace("SITE", site.url()).replace("SECRET", Jwts.SECRET)).encode());
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
      chromium = null;
      proxy.close();
      tally.close();
      site.close();
    }
  }

  @BeforeEach
  void openProfile() {
    site.reset();
    proxy.reset();
    profile = chromium.profile(new Browser.NewContextOptions());
    profile.onConsoleMessage(message -> console.add(message.text()));
    profile.addInitScript(
        "window.errors = []; addEventListener('tally-error', e => errors.push(e.detail.status))");
    page = profile.newPage();
  }

  @AfterEach
  void noPageThrewOrGotACookie() {
    List<?> cookies = profile.cookies();
    profile.close();
    List<String> errors = List.copyOf(chromium.errors);
    chromium.errors.clear();
    assertThat(errors).isEmpty();
    assertThat(cookies).isEmpty();
  }

  static String tag(String attributes) {
    return "<script defer src=%s/tally.js %s></script>".formatted(proxy.url(), attributes);
  }

  void visit(String path, String attributes, String body) {
    site.anyPage(tag(attributes) + body);
    page.navigate(site.url() + path);
  }

  Locator views() {
    return page.locator("#views");
  }

  /** As a screen reader finds it. */
  Locator heart(boolean pressed, int count) {
    return button(page, "Like " + count, pressed);
  }

  static Locator button(Page page, String name, boolean pressed) {
    return page.getByRole(
        AriaRole.BUTTON,
        new Page.GetByRoleOptions().setName(name).setExact(true).setPressed(pressed));
  }

  /** What a screen reader says when it changes. */
  Locator message() {
    return page.getByRole(AriaRole.STATUS).first();
  }

  void awaitErrors(Integer... statuses) {
    page.waitForCondition(() -> page.evaluate("errors").equals(List.of(statuses)));
  }

  void awaitWarning(String text) {
    page.waitForCondition(
        () -> console.stream().anyMatch(line -> line.startsWith("Tally: ") && line.contains(text)));
  }

  static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(20)).until(condition);
  }

  static void awaitLikes(String id, long likes) {
    until(() -> stored(id).getLong("likes") == likes);
  }

  static void startAt(String id, long views) {
    tally.ok(
        "PUT", "/v1/contents/-/baseline?id=" + TestTally.escape(id), "{\"views\":" + views + "}");
  }

  static JsonObject stored(String id) {
    return tally.get("/v1/contents/-?id=" + TestTally.escape(id));
  }

  static long viewsOf(String id) {
    return stored(id).getLong("views");
  }

  static List<String> likers(String id) {
    return TestTally.objects(tally.get("/v1/contents/-/likes?id=" + TestTally.escape(id)), "items")
        .stream()
        .map(liker -> liker.getString("user"))
        .toList();
  }
}
