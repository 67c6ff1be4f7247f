package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.RequestOptions;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The script in Chromium, on a blog with an origin of its own. Every view counts. */
class ScriptTest {
  private static final String VIEWS = "<span id=views data-tally=views>?</span>";
  private static final String HEART = "<tally-like></tally-like>";

  private static Chromium chromium;
  private static Vertx vertx;
  private static String blog;
  private static TestTally tally;

  /** What the blog answers for any path. */
  private static volatile String html;

  private BrowserContext profile;
  private Page page;
  private final List<String> requests = new ArrayList<>();

  @BeforeAll
  static void start() {
    chromium = new Chromium();
    vertx = Vertx.vertx();
    HttpServer server =
        vertx
            .createHttpServer()
            .requestHandler(
                request ->
                    request
                        .response()
                        .putHeader("Content-Type", "text/html; charset=utf-8")
                        // As strict as the manual promises that a site may be.
                        .putHeader(
                            "Content-Security-Policy",
                            "style-src 'none'; require-trusted-types-for 'script'")
                        .end(html))
            .listen(0, "127.0.0.1")
            .await();
    blog = "http://127.0.0.1:" + server.actualPort();
    tally =
        Visitor.start(
            Mode.EMBEDDED,
            "{'origins':['%s'],'cooldown':'0','kinds':['like','🎉'],'jwtSecret':'%s'}"
                .formatted(blog, Jwts.SECRET));
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
      tally.close();
      vertx.close().await();
    }
  }

  @BeforeEach
  void openProfile() {
    profile = chromium.profile(new Browser.NewContextOptions());
    profile.onRequest(request -> requests.add(request.method() + " " + request.url()));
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

  @Test
  void aPageIsCountedOnceAndFilledWithOneRequest() {
    tally.ok("PUT", "/v1/contents/-/baseline?id=/other", "{\"views\":5000000000,\"likes\":37}");
    visit(
        "/first/?utm_source=x#top",
        "",
        VIEWS
            + "<b data-tally=views data-id=/other></b><b data-tally=likes data-id=/other/></b>"
            + "<b data-tally=views data-id=/unseen></b><i data-tally=site-visitors></i>"
            + HEART);
    assertThat(page.locator("#views")).hasText("1");
    assertThat(page.locator("b")).hasText(new String[] {"5,000,000,000", "37", "0"});
    assertThat(page.locator("i")).hasText("" + tally.get("/v1/totals").getLong("visitors"));
    assertThat(calls("/public/")).hasSize(2);
    assertThat(stored("/first").getLong("views")).isEqualTo(1);
    assertThat(stored("/unseen").getLong("views")).isZero();
    assertThat(page.evaluate("localStorage.length")).isEqualTo(0);
  }

  @Test
  void theIdIsDataIdThenTheCanonicalLink() {
    String body = "<link rel=canonical href=https://blog.example/canonical>" + VIEWS;
    visit("/spelling-1", "", body);
    assertThat(page.locator("#views")).hasText("1");
    visit("/spelling-2", "", body);
    assertThat(page.locator("#views")).hasText("2");
    visit("/spelling-3", "data-id=/named", body);
    assertThat(page.locator("#views")).hasText("1");
    visit("/spelling-4", "data-count=false", body);
    assertThat(page.locator("#views")).hasText("2");
    assertThat(stored("/named").getLong("views")).isEqualTo(1);
  }

  @Test
  void singlePageNavigationCountsEachPageEvenIfTheCanonicalLinkStays() {
    visit("/spa-1", "", "<link rel=canonical href=/spa-1>" + VIEWS);
    assertThat(page.locator("#views")).hasText("1");
    tally.ok("PUT", "/v1/contents/-/baseline?id=/spa-2", "{\"views\":10}");
    page.evaluate("history.pushState(null, '', '/spa-2')");
    assertThat(page.locator("#views")).hasText("11");

    page.evaluate("history.replaceState(null, '', '?q=typing'); history.pushState(null, '', '#h')");
    page.evaluate(
        """
        const late = document.body.appendChild(document.createElement('b'));
        Object.assign(late.dataset, {tally: 'views', id: '/spa-1'});
        """);
    assertThat(page.locator("b")).hasText("1");
    page.evaluate("history.go(-2)");
    assertThat(page.locator("#views")).hasText("2");
    assertThat(calls("/public/view")).hasSize(3);
  }

  /** A browser under automation does not prerender, so the page is told that it does. */
  @Test
  void aPrerenderedPageCountsOnlyOnceItIsShown() {
    page.addInitScript("Object.defineProperty(document, 'prerendering', {value: true})");
    visit("/prerendered", "", VIEWS);
    page.evaluate("url => fetch(url).then(() => {})", tally.url() + "/public/totals");
    assertThat(calls("/public/view")).isEmpty();
    page.evaluate("document.dispatchEvent(new Event('prerenderingchange'))");
    assertThat(page.locator("#views")).hasText("1");
  }

  @Test
  void anIndexOfFiveHundredLongIdsIsFilled() {
    visit(
        "/index",
        "",
        IntStream.range(0, 500)
            .mapToObj(i -> "<b data-tally=likes data-id=/%s/%d></b>".formatted("글".repeat(9), i))
            .collect(Collectors.joining()));
    assertThat(page.locator("b:text-is('0')")).hasCount(500);
  }

  @Test
  void theHeartIsInstantAndRightAfterFastClicksAndAReload() {
    visit("/clicks", "", HEART);
    assertThat(heart(page, false, 0)).isVisible();
    List<Route> held = new ArrayList<>();
    page.route("**/public/like*", held::add);
    page.locator("button").click();
    assertThat(heart(page, true, 1)).isVisible();
    page.waitForCondition(() -> !held.isEmpty());
    for (int i = 0; i < 9; i++) {
      page.locator("button").click();
    }
    assertThat(heart(page, false, 0)).isVisible();
    held.get(0).resume();
    page.waitForCondition(() -> held.size() == 2);
    assertThat(stored("/clicks").getLong("likes")).isEqualTo(1);
    held.get(1).resume();
    awaitLikes("/clicks", 0);
    page.unrouteAll();

    page.locator("button").click(new Locator.ClickOptions().setClickCount(11));
    page.evaluate("tally.refresh()");
    page.reload();
    assertThat(heart(page, true, 1)).isVisible();
    assertThat(calls("/public/token")).hasSize(1);
  }

  @Test
  void twoTabsAreOneLiker() {
    visit("/tabs", "", HEART);
    Page other = profile.newPage();
    other.navigate(blog + "/tabs");
    heart(page, false, 0).click();
    awaitLikes("/tabs", 1);
    other.bringToFront();
    other.evaluate("tally.refresh()");
    heart(other, true, 1).click();
    awaitLikes("/tabs", 0);
  }

  @Test
  void anyKindWorksByKeyboardAndTakesTheSitesColours() {
    visit("/kinds", "", "<tally-like kind=🎉 label=Celebrate></tally-like>" + HEART);
    page.evaluate("document.body.style.setProperty('--tally-accent', 'rgb(1, 2, 3)')");
    assertThat(heart(page, false, 0)).isVisible();
    page.keyboard().press("Tab");
    page.keyboard().press("Space");
    page.evaluate("tally.refresh()");
    Locator party = button(page, "Celebrate 1", true);
    assertThat(party).isFocused();
    assertThat(party).hasCSS("border-top-color", "rgb(1, 2, 3)");
    assertThat(stored("/kinds").getJsonObject("kinds"))
        .isEqualTo(Visitor.json("{'🎉':{'count':1}}"));
    assertThat(heart(page, false, 0)).isVisible();
  }

  @Test
  void aLoggedInUserLikesAsThemselvesAndAnExpiredTokenIsReported() {
    visit("/member", "data-token=" + Jwts.of("alice"), HEART);
    heart(page, false, 0).click();
    awaitLikes("/member", 1);
    assertThat(tally.get("/v1/contents/-?id=/member&user=alice").getBoolean("liked")).isTrue();

    page.evaluate("addEventListener('tally-error', e => (document.title = e.detail.status))");
    page.evaluate("t => tally.setToken(t)", Jwts.signed(Jwts.SECRET, "{'sub':'bob','exp':1}"));
    heart(page, false, 1).click();
    assertThat(page).hasTitle("401");
    assertThat(heart(page, false, 1)).isVisible();
    assertThat(calls("/public/token")).isEmpty();
  }

  @Test
  void aTokenThatTheSpaceNoLongerKnowsIsReplaced() {
    visit("/replaced", "", HEART);
    heart(page, false, 0).click();
    awaitLikes("/replaced", 1);
    page.evaluate("localStorage.setItem(localStorage.key(0), 'anon.from.before')");
    heart(page, true, 1).click();
    page.evaluate("tally.refresh()");
    heart(page, false, 1).click();
    awaitLikes("/replaced", 2);
  }

  @Test
  void whenTallyIsAwayThePageStaysAsItWas() {
    page.route("**/public/**", Route::abort);
    visit("/away", "", VIEWS + HEART);
    page.locator("button").click();
    assertThat(button(page, "Like", false)).isVisible();
    assertThat(page.locator("#views")).hasText("?");
  }

  @Test
  void behindNginxCountsAreLiveAndAForgedHopIsIgnored() throws IOException {
    try (TestTally behind = Visitor.start(Mode.EMBEDDED, "{'origins':['" + blog + "']}");
        Nginx nginx = nginxBefore(behind)) {
      html =
          "<script defer data-live src=%s/tally.js></script>".formatted(nginx.url())
              + VIEWS
              + HEART;
      page.navigate(blog + "/proxied");
      assertThat(page.locator("#views")).hasText("1");
      heart(page, false, 0).click();
      behind.ok("PUT", "/v1/contents/-/likes/alice?id=/proxied");
      assertThat(heart(page, true, 2)).isVisible();

      String forged =
          profile
              .request()
              .post(
                  nginx.url() + "/public/view?id=/proxied",
                  RequestOptions.create()
                      .setHeader("Origin", blog)
                      .setHeader("X-Forwarded-For", "203.0.113.9"))
              .text();
      assertThat(forged).contains("cooldown");
      // Directly, the browser is the viewer that it was through nginx.
      assertThat(new Visitor(behind).with("Origin", blog).view("/proxied").getString("reason"))
          .isEqualTo("cooldown");

      page.navigate(nginx.url() + "/");
      page.getByLabel("API key").fill(TestTally.KEY);
      page.keyboard().press("Enter");
      page.getByText("Set up").click();
      assertThat(page.locator("main")).containsText("src=\"" + nginx.url() + "/tally.js\"");
    }
  }

  private static Nginx nginxBefore(TestTally tally) throws IOException {
    tally.config().put("trustedProxies", Nginx.SOURCE);
    tally.restart();
    return new Nginx(tally.url());
  }

  private void visit(String path, String attributes, String body) {
    html = "<script defer src=%s/tally.js %s></script>%s".formatted(tally.url(), attributes, body);
    page.navigate(blog + path);
  }

  /** As a screen reader finds it. */
  private static Locator heart(Page page, boolean pressed, int count) {
    return button(page, "Like " + count, pressed);
  }

  private static Locator button(Page page, String name, boolean pressed) {
    return page.getByRole(
        AriaRole.BUTTON,
        new Page.GetByRoleOptions().setName(name).setExact(true).setPressed(pressed));
  }

  private void awaitLikes(String id, long likes) {
    await().atMost(Duration.ofSeconds(30)).until(() -> stored(id).getLong("likes") == likes);
  }

  private List<String> calls(String path) {
    return requests.stream().filter(request -> request.contains(path)).toList();
  }

  private static JsonObject stored(String id) {
    return tally.get("/v1/contents/-?id=" + id);
  }
}
