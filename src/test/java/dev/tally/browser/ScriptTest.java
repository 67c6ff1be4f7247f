package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ForcedColors;
import com.microsoft.playwright.options.RequestOptions;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The elements that the script serves. */
class ScriptTest extends ScriptFixture {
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
    assertThat(views()).hasText("1");
    assertThat(page.locator("b")).hasText(new String[] {"5,000,000,000", "37", "0"});
    assertThat(page.locator("i")).hasText("" + tally.get("/v1/totals").getLong("visitors"));
    assertThat(proxy.requests("/public/")).hasSize(2);
    assertThat(stored("/first").getLong("views")).isEqualTo(1);
    assertThat(stored("/unseen").getLong("views")).isZero();
    assertThat(page.evaluate("localStorage.length")).isEqualTo(0);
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
    assertThat(heart(false, 0)).isVisible();
    List<Route> held = new ArrayList<>();
    page.route("**/public/like*", held::add);
    page.locator("button").click();
    assertThat(heart(true, 1)).isVisible();
    page.waitForCondition(() -> !held.isEmpty());
    for (int i = 0; i < 9; i++) {
      page.locator("button").click();
    }
    assertThat(heart(false, 0)).isVisible();
    held.get(0).resume();
    page.waitForCondition(() -> held.size() == 2);
    assertThat(stored("/clicks").getLong("likes")).isEqualTo(1);
    held.get(1).resume();
    awaitLikes("/clicks", 0);
    page.unrouteAll();

    page.locator("button").click(new Locator.ClickOptions().setClickCount(11));
    page.evaluate("tally.refresh()");
    page.reload();
    assertThat(heart(true, 1)).isVisible();
    assertThat((String) page.evaluate("localStorage.getItem(localStorage.key(0))"))
        .startsWith("anon.");
    assertThat(likers("/clicks")).hasSize(1);
  }

  @Test
  void twoTabsAreOneLiker() {
    visit("/tabs", "", HEART);
    Page other = profile.newPage();
    other.navigate(site.url() + "/tabs");
    heart(false, 0).click();
    awaitLikes("/tabs", 1);
    other.bringToFront();
    other.evaluate("tally.refresh()");
    button(other, "Like 1", true).click();
    awaitLikes("/tabs", 0);
  }

  @Test
  void anyKindWorksByKeyboardAndTakesTheSitesColours() {
    visit("/kinds", "", "<tally-like kind=🎉 label=Celebrate></tally-like>" + HEART);
    page.evaluate("document.body.style.setProperty('--tally-accent', 'rgb(1, 2, 3)')");
    assertThat(heart(false, 0)).isVisible();
    page.keyboard().press("Tab");
    page.keyboard().press("Space");
    page.evaluate("tally.refresh()");
    Locator party = button(page, "Celebrate 1", true);
    assertThat(party).isFocused();
    assertThat(party).hasCSS("border-top-color", "rgb(1, 2, 3)");
    assertThat(stored("/kinds").getJsonObject("kinds"))
        .isEqualTo(Visitor.json("{'🎉':{'count':1}}"));
    assertThat(heart(false, 0)).isVisible();
  }

  @Test
  void aBlankTokenIsNoneAndSettingTheSameOneReadsNothing() {
    visit("/blank", "data-token=' '", HEART);
    assertThat(heart(false, 0)).isVisible();
    page.evaluate("tally.setToken(null)");
    heart(false, 0).click();
    awaitLikes("/blank", 1);
    assertThat(proxy.requests("/public/counts")).hasSize(1);
  }

  @Test
  void aTokenThatTheSpaceNoLongerKnowsIsReplaced() {
    visit("/replaced", "", HEART);
    heart(false, 0).click();
    awaitLikes("/replaced", 1);
    page.evaluate("localStorage.setItem(localStorage.key(0), 'anon.from.before')");
    heart(true, 1).click();
    page.evaluate("tally.refresh()");
    heart(false, 1).click();
    awaitLikes("/replaced", 2);
  }

  @Test
  void whereStorageIsBlockedTheLikerLastsAsLongAsThePage() {
    page.addInitScript("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})");
    visit("/blocked", "", HEART);
    heart(false, 0).click();
    page.evaluate("tally.refresh()");
    heart(true, 1).click();
    awaitLikes("/blocked", 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "closed"})
  void elementsInAShadowRootAreServed(String mode) {
    site.dropPolicy();
    visit("/shadow-" + mode, "data-live", "<div></div>");
    page.evaluate(
        """
        ([mode, html]) => {
          window.root = document.querySelector('div').attachShadow({mode});
          root.innerHTML = html;
          window.button = root.querySelector('tally-like').shadowRoot.querySelector('button');
          addEventListener('tally-change', e => (document.title = e.detail.count));
        }""",
        List.of(mode, VIEWS + HEART));
    page.waitForFunction("root.textContent == '1' && button.ariaLabel == 'Like 0'");
    page.evaluate("button.click()");
    assertThat(page).hasTitle("1");
    tally.ok("PUT", "/v1/contents/-/likes/alice?id=/shadow-" + mode);
    page.waitForFunction("button.ariaLabel == 'Like 2' && button.ariaPressed == 'true'");
  }

  @Test
  void twoHundredOrdinaryUrlsAndTheTotalsAreLive() {
    String post = "https://blog.example/2027/01/a-title-as-long-as-titles-of-posts-usually-are-";
    visit(
        "/live",
        "data-live",
        IntStream.range(0, 200)
                .mapToObj(i -> "<b data-tally=likes data-id=%s%d></b>".formatted(post, i))
                .collect(Collectors.joining())
            + "<i data-tally=site-likes></i>");
    assertThat(page.locator("b:text-is('0')")).hasCount(200);
    tally.events(
        "default",
        IntStream.range(0, 200)
            .mapToObj(i -> JsonObject.of("type", "like", "content", post + i, "user", "ann"))
            .toList());
    assertThat(page.locator("b:text-is('1')")).hasCount(200);
    assertThat(page.locator("i")).hasText("" + tally.get("/v1/totals").getLong("likes"));
  }

  @Test
  void theButtonKeepsItsHeartAroundWhiteSpaceAndIsCalledWhatItSays() {
    visit(
        "/names",
        "",
        "<tally-like id=blank>\n <!-- none --> </tally-like><tally-like id=text> Helpful </tally-like>"
            + "<tally-like kind=🎉></tally-like>");
    assertThat(page.locator("#blank svg")).isVisible();
    assertThat(page.locator("#text svg")).isHidden();
    assertThat(button(page, "Helpful 0", false)).isVisible();
    assertThat(button(page, "🎉 0", false)).hasText("🎉0");
    page.evaluate("document.querySelector('#text').firstChild.data = 'Nützlich'");
    assertThat(button(page, "Nützlich 0", false)).isVisible();
  }

  @Test
  void inForcedColoursPressedLooksPressed() {
    page.emulateMedia(new Page.EmulateMediaOptions().setForcedColors(ForcedColors.ACTIVE));
    visit("/forced", "", "<tally-like>Save</tally-like>");
    String background =
        "b => getComputedStyle(b).backgroundColor.match(/\\d+/g).slice(0, 3).join()";
    Object released = button(page, "Save 0", false).evaluate(background);
    button(page, "Save 0", false).click();
    assertThat(button(page, "Save 1", true).evaluate(background)).isNotEqualTo(released);
  }

  @Test
  void insideALinkAClickOnlyLikes() {
    visit("/card", "", "<a href=/opened>Title " + HEART + "</a>");
    heart(false, 0).click();
    page.evaluate("tally.refresh()");
    heart(true, 1).press("Enter");
    page.evaluate("tally.refresh()");
    assertThat(heart(false, 0)).isVisible();
    assertThat(page).hasURL(site.url() + "/card");
  }

  @Test
  void aKindThatTheSpaceLacksIsNamedInTheConsole() {
    visit("/lacking", "", "<tally-like kind=bookmark></tally-like><b data-tally=veiws>?</b>");
    awaitWarning("\"bookmark\"");
    awaitWarning("\"veiws\"");
    assertThat(page.locator("b")).hasText("?");
  }

  /** Without what Safari gained in versions 15.4 to 16.4. */
  @Test
  void itRunsAsAModuleAndInAnOldSafari() {
    site.dropPolicy();
    page.addInitScript(
        """
        delete ShadowRoot.prototype.adoptedStyleSheets;
        delete AbortSignal.timeout;
        delete Array.prototype.at;
        window.navigation = undefined;
        window.CSSStyleSheet = function () { throw TypeError('Illegal constructor') };
        """);
    visit("/module", "type=module data-id=/old", VIEWS + HEART);
    assertThat(views()).hasText("1");
    assertThat(page.locator("svg")).hasCSS("fill", "none");
    heart(false, 0).click();
    awaitLikes("/old", 1);
  }

  @Test
  void behindNginxCountsAreLiveAndAForgedHopIsIgnored() throws IOException {
    try (TestTally behind = Visitor.start(Mode.EMBEDDED, "{'origins':['" + site.url() + "']}");
        Nginx nginx = nginxBefore(behind)) {
      site.anyPage(
          "<script defer data-live src=%s/tally.js></script>".formatted(nginx.url())
              + VIEWS
              + HEART);
      page.navigate(site.url() + "/proxied");
      assertThat(views()).hasText("1");
      heart(false, 0).click();
      behind.ok("PUT", "/v1/contents/-/likes/alice?id=/proxied");
      assertThat(heart(true, 2)).isVisible();

      String forged =
          profile
              .request()
              .post(
                  nginx.url() + "/public/view?id=/proxied",
                  RequestOptions.create()
                      .setHeader("Origin", site.url())
                      .setHeader("X-Forwarded-For", "203.0.113.9"))
              .text();
      assertThat(forged).contains("cooldown");
      // Directly, the browser is the viewer that it was through nginx.
      assertThat(
              new Visitor(behind).with("Origin", site.url()).view("/proxied").getString("reason"))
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
}
