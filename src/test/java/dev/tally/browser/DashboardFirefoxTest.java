package dev.tally.browser;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The dashboard's main cases in Firefox, in one tour, since it is slow to start. */
class DashboardFirefoxTest {
  private DrivenBrowser browser;

  @Test
  void anOwnerAddsASiteFindsAPageAndFixesItsCount() throws IOException {
    try (DrivenBrowser firefox = new DrivenBrowser(DrivenBrowser.Engine.FIREFOX);
        TestTally tally = TestTally.start(Mode.EMBEDDED);
        FaultyProxy proxy = new FaultyProxy(tally::url);
        Nginx nginx = new Nginx(proxy.url())) {
      browser = firefox;
      RemoteWebDriver driver = firefox.driver();
      driver.get(nginx.url() + "/");
      enter("#key", "wrong");
      awaitText("[role=alert]", "Tally does not know this key.");
      enter("#key", TestTally.KEY);
      enter("#site-address", "blog.example");
      awaitText("h1", "Waiting for the first view");

      // The first views arrive while a chart cannot be had.
      proxy.drop("/v1/hours");
      tally.events("blog.example", DashboardFixture.posts(120));
      awaitText(".value", "120");
      awaitText(".troubled .state", "Tally does not answer. Trying again…");
      proxy.heal();

      click("#more-viewed");
      awaitText("#viewed li:nth-child(50) .id", "/posts/0050");
      click("#more-viewed");
      click("#viewed li:nth-child(71) a");
      awaitText("h1", "/posts/0071");
      for (Runnable comeBack :
          List.<Runnable>of(driver.navigate()::back, driver.navigate()::refresh)) {
        comeBack.run();
        firefox.awaitValue(
            "document.activeElement.querySelector(':scope > .name')?.textContent", "/posts/0071");
        firefox.awaitValue(
            "(top => top > 0 && top < innerHeight)(document.activeElement.getBoundingClientRect().top)",
            "true");
        firefox.awaitValue("document.querySelectorAll('canvas').length", "3");
      }

      enter("#find", "0099");
      click("#found a");
      click("#set-total");
      enter("#new-total", "500");
      awaitText(".value", "500");

      proxy.hold("/v1/");
      click("#tab-health");
      awaitText(".value", "Slow");
      proxy.heal();
    }
  }

  private void awaitText(String selector, String text) {
    browser.awaitValue("document.querySelector('" + selector + "')?.textContent", text);
  }

  /** A refresh may replace the element at any time, so it is found and used in one step. */
  private void click(String selector) {
    browser.awaitValue(
        "(e => (e?.scrollIntoView({block: 'center'}), e?.click(), !!e))(document.querySelector('%s'))"
            .formatted(selector),
        "true");
  }

  private void enter(String selector, String text) {
    browser.awaitValue("!!document.querySelector('" + selector + "')", "true");
    var input = browser.driver().findElement(By.cssSelector(selector));
    input.clear();
    input.sendKeys(text, Keys.ENTER);
  }
}
