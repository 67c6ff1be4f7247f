package dev.tally.browser;

import static dev.tally.browser.ScriptFixture.HEART;
import static dev.tally.browser.ScriptFixture.VIEWS;
import static dev.tally.browser.ScriptFixture.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.TestTally;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.By;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The script's main cases in Firefox and WebKit, in one tour, since each is slow to start. */
class OtherBrowsersTest {
  private static final String SHOWN_VIEWS = "document.querySelector('#views').textContent";
  private static final String SHADOW = "document.querySelector('tally-like').shadowRoot";
  private static final String SHOWN_HEART =
      "(b => b.ariaLabel + ' ' + b.ariaPressed)(" + SHADOW + ".querySelector('button'))";
  private static final String MESSAGE = SHADOW + ".querySelector('[role=status]').textContent";

  @ParameterizedTest
  @EnumSource(DrivenBrowser.Engine.class)
  void pagesAreCountedAndLikedThroughFaults(DrivenBrowser.Engine engine) throws IOException {
    try (DrivenBrowser browser = new DrivenBrowser(engine);
        TestSite site = new TestSite();
        TestTally tally = ScriptFixture.startTally(site);
        FaultyProxy proxy = new FaultyProxy(tally::url)) {
      RemoteWebDriver driver = browser.driver();
      Runnable click = () -> driver.findElement(By.tagName("tally-like")).click();
      site.page("/elsewhere", "Gone");
      site.anyPage(
          "<script>window.push = history.pushState.bind(history)</script>"
              + "<script type=module data-live src=%s/tally.js></script>".formatted(proxy.url())
              + "<link rel=canonical href=https://unlisted.example/copy>"
              + "<a href=/elsewhere>%s leave now, by this link</a>".formatted(HEART)
              + VIEWS);

      // Tally is restarting.
      proxy.answer502("/public/");
      driver.get(site.url() + "/first");
      browser.awaitValue(MESSAGE, "Not available. Try again later.");
      proxy.heal();
      browser.awaitValue(SHOWN_VIEWS, "1");
      browser.awaitValue("getComputedStyle(" + SHADOW + ".querySelector('svg')).fill", "none");

      // A first like on a slow link, and then a link is followed.
      proxy.hold("/public/like");
      click.run();
      browser.awaitValue(SHOWN_HEART, "Like 1 true");
      driver.executeScript("document.querySelector('a').click()");
      browser.awaitValue("document.body?.textContent", "Gone");
      proxy.heal();
      until(() -> tally.get("/v1/contents/-?id=/first").getLong("likes") == 1);
      driver.get(site.url() + "/first");
      browser.awaitValue(SHOWN_VIEWS, "2");
      browser.awaitValue(SHOWN_HEART, "Like 1 true");

      // A router's saved pushState, a live count, and a hash route.
      driver.executeScript("push(null, '', '/second')");
      browser.awaitValue(SHOWN_HEART, "Like 0 false");
      tally.ok("PUT", "/v1/contents/-/likes/alice?id=/second");
      browser.awaitValue(SHOWN_HEART, "Like 1 false");
      driver.executeScript("location.hash = '#/post/1'");
      browser.awaitValue(SHOWN_HEART, "Like 0 false");

      // A user's like whose answer is lost.
      driver.executeScript("return tally.setToken(arguments[0])", Jwts.of("ann"));
      proxy.drop("GET /public/");
      proxy.dropAnswers("PUT /public/like");
      click.run();
      browser.awaitValue(MESSAGE, "Not saved. Try again later.");
      proxy.heal();
      browser.awaitValue(SHOWN_HEART, "Like 1 true");
      assertThat(tally.get("/v1/contents/-?user=ann&id=/second%23/post/1").getMap())
          .containsEntry("liked", true)
          .containsEntry("views", 1);
      assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(4);
    }
  }
}
