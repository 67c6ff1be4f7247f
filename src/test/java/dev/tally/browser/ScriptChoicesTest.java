package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Votes, ratings and counters, and what a login does to them. */
class ScriptChoicesTest extends ScriptFixture {
  private static final String VOTES =
      "<tally-like kind=up></tally-like><b data-tally=vote></b><tally-like kind=down></tally-like>";

  @Test
  void aVoteReleasesItsSiblingAtOnceAndFastClicksEndAsShown() {
    visit("/", "data-space=votes data-id=vote", VOTES);
    button(page, "up 0", false).click();
    page.evaluate("tally.refresh()");
    List<Route> held = new ArrayList<>();
    page.route("**/public/like*", held::add);
    button(page, "down 0", false).click();
    assertThat(button(page, "up 0", false)).isVisible();
    assertThat(page.locator("b")).hasText("-1");

    // The last click alone, an unlike of up, would leave down standing.
    button(page, "up 0", false).click();
    button(page, "up 1", true).click();
    page.waitForCondition(() -> !held.isEmpty());
    page.route("**/public/like*", Route::resume);
    held.get(0).resume();
    page.evaluate("tally.refresh()");
    assertThat(votes("vote", "vote")).isEqualTo(Visitor.json("{'count':0,'score':0}"));
    assertThat(button(page, "down 0", false)).isVisible();
    assertThat(page.locator("b")).hasText("0");
  }

  @Test
  void aRatingIsGivenChangedAndWithdrawnByKeyboard() {
    tally.ok("PUT", "/v1/contents/film/likes/bob?space=votes&kind=good");
    tally.ok("POST", "/v1/contents/film/counters/shares?space=votes", "{\"by\":1200}");
    visit(
        "/",
        "data-space=votes data-id=film",
        "<tally-rating choice=stars></tally-rating><b data-tally=stars.average></b>"
            + "<b data-tally=stars></b><b data-tally=shares></b>"
            + "<b data-tally=stars.average data-id=unrated>none</b>");
    assertThat(rating("3 (1)")).hasText("★★★");
    page.keyboard().press("Tab");
    page.keyboard().press("Space");
    assertThat(button(page, "1 ★", true)).isFocused();
    assertThat(rating("2 (2)")).hasText("★☆☆");

    page.keyboard().press("Tab");
    page.keyboard().press("Enter");
    page.evaluate("tally.refresh()");
    assertThat(button(page, "2 ★", true)).isFocused();
    assertThat(button(page, "1 ★", false)).isVisible();
    assertThat(page.locator("b")).hasText(new String[] {"2.5", "5", "1,200", "none"});
    assertThat(votes("film", "stars")).isEqualTo(Visitor.json("{'count':2,'score':5}"));

    page.keyboard().press("Enter");
    page.evaluate("tally.refresh()");
    assertThat(rating("3 (1)")).hasText("★★★");
    assertThat(votes("film", "stars")).isEqualTo(Visitor.json("{'count':1,'score':3}"));
  }

  @Test
  void aLoginClaimsWhatWasLikedJustBefore() {
    tally.ok("PUT", "/v1/contents/login/likes/ann?space=votes&kind=down");
    visit("/", "data-space=votes data-id=login", HEART + VOTES);
    button(page, "up 0", false).click();
    page.evaluate("tally.refresh()");
    page.evaluate(
        """
        token => {
          document.querySelector('tally-like').shadowRoot.querySelector('button').click();
          return tally.setToken(token);
        }""",
        Jwts.of("ann"));
    assertThat(heart(true, 1)).isVisible();
    assertThat(button(page, "down 1", true)).isVisible();
    assertThat(button(page, "up 0", false)).isVisible();
    assertThat(page.evaluate("localStorage.getItem(localStorage.key(0))")).isEqualTo("");
  }

  @Test
  void aClaimThatFailsIsMadeAtTheNextPage() {
    visit("/claimed-late", "", HEART);
    heart(false, 0).click();
    proxy.drop("POST /public/claim");
    page.evaluate("token => tally.setToken(token)", Jwts.of("ann"));
    assertThat(heart(false, 1)).isVisible();
    proxy.heal();
    visit("/claimed-late", "data-token=" + Jwts.of("ann"), HEART);
    assertThat(heart(true, 1)).isVisible();
    assertThat(likers("/claimed-late")).containsExactly("ann");
  }

  private Locator rating(String figures) {
    return page.getByRole(AriaRole.GROUP, new Page.GetByRoleOptions().setName("Rating " + figures));
  }

  private static JsonObject votes(String id, String choice) {
    return tally
        .get("/v1/contents/" + id + "?space=votes")
        .getJsonObject("choices")
        .getJsonObject(choice);
  }
}
