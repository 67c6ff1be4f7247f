package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the script agrees with a server that is slow, away or refusing. */
class ScriptFaultsTest extends ScriptFixture {
  private static final String EXPIRED = Jwts.signed(Jwts.SECRET, "{'sub':'bob','exp':1}");

  @Test
  void aLikeWhoseAnswerIsLostShowsOnceTheNetworkIsBack() {
    visit("/lost", "", HEART);
    assertThat(heart(false, 0)).isVisible();
    proxy.drop("GET /public/");
    proxy.dropAnswers("PUT /public/like");
    heart(false, 0).click();
    assertThat(message()).hasText("Not saved. Try again later.");
    until(() -> proxy.requests("GET /public/counts").size() > 2);
    proxy.heal();
    assertThat(heart(true, 1)).isVisible();
    assertThat(message()).isEmpty();
  }

  @Test
  void aPageThatLoadsWhileTallyRestartsGetsItsViewCountsAndLiveUpdates() {
    proxy.answer502("/public/");
    visit("/restart", "data-live", VIEWS + HEART);
    assertThat(message()).hasText("Not available. Try again later.");
    until(() -> proxy.requests("/public/counts").size() > 1);
    assertThat(views()).hasText("?");
    tally.restart();
    proxy.heal();
    assertThat(views()).hasText("1");
    assertThat(message()).isEmpty();
    awaitErrors(0);

    until(() -> proxy.requests("/public/live").size() == 1);
    proxy.answer502("/public/");
    until(() -> proxy.requests("/public/live").size() > 1);
    proxy.heal();
    tally.ok("PUT", "/v1/contents/-/likes/alice?id=/restart");
    assertThat(heart(false, 1)).isVisible();
  }

  @Test
  void aViewWhoseAnswerIsLostCountsOnce() {
    proxy.dropAnswers("/public/view");
    visit("/once", "", VIEWS);
    until(() -> proxy.requests("/public/view").size() > 2);
    proxy.heal();
    assertThat(views()).hasText("1");
    assertThat(viewsOf("/once")).isEqualTo(1);
  }

  @Test
  void whileTallyIsSlowTheNextPageNeverShowsTheLastOnesNumbers() {
    startAt("/slow-2", 20);
    visit("/slow-1", "", VIEWS + HEART);
    heart(false, 0).click();
    awaitLikes("/slow-1", 1);
    proxy.hold("/public/");
    page.evaluate("history.pushState(null, '', '/slow-2')");
    assertThat(views()).hasText("?");
    assertThat(button(page, "Like", false)).isVisible();
    proxy.heal();
    assertThat(views()).hasText("21");
  }

  @Test
  void aReadFromBeforeALikeDoesNotUndoIt() {
    visit("/crossed", "", HEART + VIEWS);
    assertThat(heart(false, 0)).isVisible();
    proxy.holdAnswers("GET /public/counts");
    page.evaluate("void (window.read = tally.refresh())");
    until(() -> proxy.requests("GET /public/counts").size() == 2);
    heart(false, 0).click();
    until(() -> !proxy.requests("POST /public/token").isEmpty());
    proxy.heal();
    page.evaluate("read");
    assertThat(heart(true, 1).isVisible()).isTrue();
  }

  @Test
  void aReadThatOvertakesALikeDoesNotKeepItsCount() {
    visit("/overtaken", "", HEART + VIEWS);
    assertThat(heart(false, 0)).isVisible();
    proxy.hold("/public/like");
    heart(false, 0).click();
    startAt("/overtaken", 9);
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
    assertThat(views()).hasText("10");
    page.evaluate("addEventListener('tally-change', () => (document.title = 'stored'))");
    proxy.heal();
    assertThat(page).hasTitle("stored");
    assertThat(heart(true, 1).isVisible()).isTrue();
  }

  @Test
  void readsThatFailAreRepeatedAsOne() {
    visit("/outage", "", VIEWS);
    assertThat(views()).hasText("1");
    proxy.answer502("/public/");
    page.evaluate("async () => { for (let i = 0; i < 20; i++) await tally.refresh() }");
    startAt("/outage", 9);
    List<Request> reads = new ArrayList<>();
    page.onRequest(reads::add);
    proxy.heal();
    page.evaluate("dispatchEvent(new Event('online'))");
    assertThat(views()).hasText("10");
    assertThat(reads).hasSizeLessThan(3);
  }

  @Test
  void firstLikesOnASlowLinkOutliveThePage() {
    site.page("/elsewhere", "Gone");
    visit(
        "/leaving",
        "",
        HEART + "<tally-like data-id=/leaving-too></tally-like><a href=/elsewhere>leave</a>");
    assertThat(heart(false, 0)).hasCount(2);
    proxy.hold("/public/");
    heart(false, 0).first().click();
    heart(false, 0).click();
    page.getByText("leave").click();
    assertThat(page.getByText("Gone")).isVisible();
    proxy.heal();
    awaitLikes("/leaving", 1);
    awaitLikes("/leaving-too", 1);
    page.navigate(site.url() + "/leaving");
    assertThat(heart(true, 1)).hasCount(2);
  }

  @Test
  void likesJustBeforeALogoutAreTheUsers() {
    visit(
        "/logout",
        "data-token=" + Jwts.of("ann"),
        HEART + "<tally-like data-id=/logout-too></tally-like>");
    assertThat(heart(false, 0)).hasCount(2);
    proxy.hold("/public/like");
    heart(false, 0).first().click();
    heart(false, 0).click();
    page.evaluate("void tally.setToken(null)");
    proxy.heal();
    assertThat(heart(false, 1)).hasCount(2);
    assertThat(likers("/logout")).containsExactly("ann");
    assertThat(likers("/logout-too")).containsExactly("ann");
  }

  @Test
  void anExpiredTokenIsToldOfAtLoadAndCountsStillShow() {
    visit("/expired", "data-token=" + EXPIRED, VIEWS + HEART + HEART);
    assertThat(views()).hasText("1");
    assertThat(page.getByText("Not available. Please log in.")).hasCount(1);
    awaitErrors(401);
    page.evaluate("token => tally.setToken(token)", Jwts.of("bob"));
    assertThat(message()).isEmpty();
  }

  @Test
  void anUnlikeWithATokenThatHasExpiredMeanwhileLeavesTheHeartFull() {
    // The JWT library reads the real clock as well.
    long soon = Math.max(tally.clock().millis(), System.currentTimeMillis()) / 1000 + 3600;
    String token = Jwts.signed(Jwts.SECRET, "{'sub':'bob','exp':" + soon + "}");
    tally.ok("PUT", "/v1/contents/-/likes/bob?id=/expiring");
    visit("/expiring", "data-token=" + token, HEART);
    assertThat(heart(true, 1)).isVisible();
    tally.clock().set(Instant.ofEpochSecond(soon));
    heart(true, 1).click();
    assertThat(message()).hasText("Not saved. Please log in.");
    page.evaluate("tally.refresh()");
    assertThat(heart(true, 1)).isVisible();
    assertThat(page.evaluate("localStorage.length")).isEqualTo(0);
  }

  @ParameterizedTest
  @CsvSource({
    "members, 403, '', Not saved. Please log in.",
    "full, 429, '', Not saved. Try again later.",
    "full, 429, error=Ups, Ups"
  })
  void aRefusedLikeIsToldOf(String space, int status, String attribute, String text) {
    visit("/refused", "data-space=" + space, "<tally-like " + attribute + "></tally-like>");
    heart(false, 0).click();
    assertThat(message()).hasText(text);
    assertThat(heart(false, 0)).isVisible();
    awaitErrors(status);
  }

  @Test
  void offlineALikeIsToldOfAndCanBeRepeated() {
    visit("/offline", "", HEART);
    assertThat(heart(false, 0)).isVisible();
    profile.setOffline(true);
    heart(false, 0).click();
    assertThat(message()).hasText("Not saved. Try again later.");
    assertThat(page.evaluate("errors[0]")).isEqualTo(0);
    profile.setOffline(false);
    heart(false, 0).click();
    awaitLikes("/offline", 1);
    assertThat(message()).isEmpty();
  }

  @Test
  void anInvalidIdIsNamedAndTheOthersShow() {
    startAt("/valid", 7);
    visit(
        "/mixed",
        "data-live",
        "<b data-tally=views data-id=' /valid\n'>?</b><b data-tally=views data-id='/a\tb'>?</b>"
            + "<b data-tally=views data-id=/%s>?</b>".formatted("x".repeat(1100))
            + "<b data-tally=views>?</b>");
    assertThat(page.locator("b")).hasText(new String[] {"7", "?", "?", "1"});
    awaitWarning("invalid id \"/a\tb\"");
    startAt("/valid", 8);
    assertThat(page.locator("b").first()).hasText("8");
  }

  @Test
  void aClosedSpaceAsksNobodyToLogIn() {
    visit("/closed", "data-space=closed", HEART);
    awaitErrors(403);
    page.locator("button").click();
    assertThat(message()).hasText("Not saved. Try again later.");
  }

  @Test
  void aMisspeltSpaceIsNamed() {
    visit("/misspelt", "data-space=blgo", VIEWS);
    awaitWarning("space");
    awaitErrors(404);
  }
}
