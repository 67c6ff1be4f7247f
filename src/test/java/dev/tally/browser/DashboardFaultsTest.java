package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The dashboard while Tally hangs, fails or changes its mind. */
class DashboardFaultsTest extends DashboardFixture {
  @Test
  void aHangIsNoticedWithinSecondsOnEveryPageAndNoSpaceShowsAnothersFigures() {
    sendViews("blog", "/a", 7);
    sendViews("forum", "b", 3);
    signIn(READER, "health");
    assertThat(page.locator(".value").first()).hasText("Healthy");
    proxy.hold("/v1/");
    page.clock().fastForward(4000);
    page.clock().fastForward(2500);
    assertThat(page.locator(".value").first()).hasText("Slow");
    assertTexts("#notice", "Tally is slow to answer. Figures may be stale until it recovers.");
    page.clock().fastForward(15_000);
    assertThat(page.locator(".value").first()).hasText("No answer");
    proxy.heal();
    refreshUntil(page.locator(".value"), "Healthy");

    open("overview?space=blog");
    assertThat(page.locator(".value").first()).hasText("7");
    proxy.hold("/v1/");
    page.locator("#space").selectOption("forum");
    assertTexts("main", "Loading…");
    page.reload();
    page.clock().fastForward(2500);
    assertThat(page.locator("#notice")).containsText("Tally is slow to answer.");
    proxy.heal();
    assertThat(page.locator(".value").first()).hasText("3");
    assertThat(page.locator("#notice")).isEmpty();
  }

  @Test
  void aPanelThatFailsSaysSoKeepsWhatItHadAndTriesAgain() {
    sendViews("blog", "/a", 7);
    proxy.answer502("/v1/hours");
    signIn(READER, "");
    Locator hours = card("Last 48 hours");
    assertThat(hours.locator(".panel")).hasText("Tally does not answer. Trying again…");
    assertThat(card("Traffic")).containsText("Views 7");
    proxy.heal();
    refreshUntil(hours, "Views 7");
    assertThat(hours.locator(".state")).isEmpty();

    proxy.drop("/v1/hours");
    refreshUntil(hours, "Trying again");
    assertThat(hours).containsText("Views 7");
    button("Download CSV: Last 48 hours").click();
    assertTexts("#toast", "Nothing was downloaded. Tally does not answer.");
  }

  @Test
  void aKeyThatIsRemovedSaysSoAndTheNextOneReturnsToThePage() {
    sendViews("blog", "/a", 1);
    signIn(READER, "content?id=/a");
    tally.config().remove("keys");
    proxy.hold("/v1/");
    tally.restart();
    proxy.heal();
    refreshUntil(page.locator("[role=alert]"), "Tally no longer accepts your key.");
    assertThat(page).hasTitle("Tally");
    enterKey(ADMIN);
    assertTexts("h1", "/a");
  }

  @Test
  void theLateRefusalOfAWrongKeyDoesNotUndoTheRightOne() {
    page.navigate(address());
    proxy.hold("/v1/key");
    enterKey("wrong");
    page.waitForCondition(() -> !proxy.requests("/v1/key").isEmpty());
    proxy.delay("/v1/key", Duration.ofMillis(50));
    enterKey(READER);
    awaitLoaded();
    page.waitForResponse(response -> response.status() == 401, proxy::heal).finished();
    page.reload();
    assertThat(button("Sign out")).isVisible();
  }

  @Test
  void aBadLinkShowsNoRawError() {
    sendViews("blog", "/a", 1);
    signIn(READER, "overview?space=gone");
    assertTexts("h1", "No such space");
    open("overview?space=blog&from=2027-02-31&to=x&kind=x&period=x&rows.viewed=x");
    assertTexts("#viewed .id", "/a");
    open("tag?space=blog&tag=a&from=2020-01-01&to=2027-01-02");
    assertThat(card("Traffic")).containsText("Only the last 90 of these days");
    open("content?space=forum&id=" + "x".repeat(2000));
    assertTexts("main", "Tally cannot show this. Check the link and the filters.");
  }
}
