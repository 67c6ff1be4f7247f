package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.tally.text.Bundled;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the dashboard's pages show. */
class DashboardTest extends DashboardFixture {
  private static final String MARKUP = "<img src=x onerror=alert(1)>&id=#%";
  private static final String LONG = "/게시판/" + "아주-긴-주소/".repeat(12);

  @Test
  void itAsksForAKeyAndKeepsNothingAfterSigningOut() {
    sendViews("blog", "/private", 1);
    assertThat(
            page.navigate(address() + "/#content?id=/private")
                .headerValue("Content-Security-Policy"))
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
    enterKey("wrong");
    assertTexts("[role=alert]", "Tally does not know this key.");
    enterKey(READER);
    assertThat(page).hasTitle("/private · blog · Tally");
    page.reload();
    button("Sign out").click();
    assertThat(page).hasTitle("Tally");
    assertThat(page).hasURL(address() + "/");
    page.reload();
    assertThat(page.getByLabel("API key")).isFocused();
    assertThat(page.evaluate("sessionStorage.length")).isEqualTo(0);
  }

  @Test
  void daysAndHoursFollowTheSpacesZonePastMidnight() {
    sendViews("blog", "/a", 12);
    signIn(READER, "");
    assertThat(page.locator("main")).containsText("Saturday, January 2, 2027 · Asia/Seoul");

    tally.clock().set(Instant.parse("2027-01-02T16:00:00Z"));
    send("blog", view("/b").put("user", "ann"), like("/b", "ann", "like"));
    refreshUntil(page.locator("main"), "Sunday, January 3, 2027");
    assertTexts(".value", "1", "1", "1", "0");
    assertThat(page.locator(".detail").first()).hasText("12 yesterday · 13 in all");
    assertTexts(".legend", "Views 13Likes 1", "Views 13Visitors 1", "Likes 1");
    assertTexts("#viewed .id", "/a", "/b");
    assertThat(page.getByLabel("To", new Page.GetByLabelOptions().setExact(true)))
        .hasValue("2027-01-03");
    assertThat(download("Last 48 hours")).endsWith("2027-01-03 01:00,1,1\r\n");

    page.locator("#from").fill("2027-01-02");
    page.locator("#to").fill("2027-01-02");
    awaitNewPage(button("Show")::click);
    assertTexts("#viewed .id", "/a");
    card("Traffic").locator(".u-over").hover();
    assertThat(card("Traffic").locator(".legend")).hasText("Views 12Visitors 0Jan 2, 2027");
    assertThat(download("Traffic"))
        .isEqualTo("\uFEFF\"Date\",\"Views\",\"Visitors\"\r\n2027-01-02,12,0\r\n");
  }

  @Test
  void aContentsFiguresChartsAndLikersKeepUpAndKeepTheChosenKind() {
    send("blog", like("/liked", "ann", "like"), like("/kept", "bob", "bookmark"));
    signIn(READER, "");
    awaitNewPage(() -> page.getByLabel("Kind").selectOption("bookmark"));
    awaitNewPage(card("Top: bookmark").locator("a")::click);
    assertTexts("h1", "/kept");
    assertThat(card("Latest: bookmark")).containsText("bobJan 2, 2027, 6:00");

    Visitor visitor = new Visitor(tally);
    visitor
        .holding(visitor.ok("POST", "/public/token?space=blog").getString("token"))
        .ok("PUT", "/public/like?space=blog&id=/kept&kind=bookmark");
    tally.flush();
    refreshUntil(page.locator(".likers"), "Anonymous visitor");
    assertTexts(".value", "0", "0", "0", "2");
    assertThat(card("bookmark").locator(".legend")).hasText("bookmark 2");
  }

  @Test
  void backAndReloadReturnToTheSameRowOfAFilteredRanking() {
    send("blog", posts(120));
    sendViews("blog", "/about", 2);
    signIn(READER, "overview?period=all");
    page.getByLabel("Id starts with").fill("/posts/");
    awaitNewPage(() -> page.keyboard().press("Enter"));
    page.locator("#more-viewed").click();
    assertThat(page.locator("#viewed li")).hasCount(50);
    page.locator("#more-viewed").click();
    Locator row = page.locator("#viewed a").nth(70);
    row.scrollIntoViewIfNeeded();
    Object place = page.evaluate("scrollY");
    awaitNewPage(row::click);
    assertTexts("h1", "/posts/0071");

    for (Runnable comeBack : List.<Runnable>of(page::goBack, page::reload)) {
      awaitNewPage(comeBack);
      assertThat(row).isFocused();
      assertThat(row).containsText("/posts/0071");
      assertThat(page.evaluate("scrollY")).isEqualTo(place);
      assertThat(page.getByLabel("Id starts with")).hasValue("/posts/");
    }
    sendViews("blog", "/posts/0120", 1);
    refreshUntil(page.locator("#viewed li").first(), "/posts/0120");
    assertThat(page.locator("#viewed a").nth(71)).isFocused();
  }

  @Test
  void aRankingNeitherRepeatsNorSkipsWhenCountsMoveAndSaysWhereItEnds() {
    send("blog", posts(1001));
    signIn(READER, "");
    sendViews("blog", "/posts/0030", 1);
    page.locator("#more-viewed").click();
    assertThat(page.locator("#viewed li")).hasCount(50);
    assertThat(page.locator("#viewed .id").allTextContents())
        .startsWith("/posts/0030")
        .containsExactlyInAnyOrderElementsOf(
            posts(50).stream().map(view -> view.getString("content")).toList());

    open("overview?space=blog&rows.viewed=500");
    page.locator("#more-viewed").click();
    assertThat(card("Most viewed")).containsText("A ranking ends at place 1,000.");
    assertThat(page.locator("#viewed a").nth(500)).isFocused();
  }

  @Test
  void aSearchGivesMatchesOrSaysThatThereIsNone() {
    send("blog", view("/posts/hello-world"), view("/글"), describe("/글", "안녕 Hello"));
    signIn(READER, "");
    search("hello");
    assertTexts("#found .id", "/posts/hello-world", "/글");
    search("https://blog.example/%EA%B8%80/?utm_source=x");
    assertTexts("#found .name", "안녕 Hello/글");
    search("goodbye");
    assertThat(card("Matches")).containsText("No match.");
    open("content?space=blog&id=hello");
    assertThat(page.locator("main")).containsText("Nothing has been counted for this id.");
    assertThat(page.locator(".value")).hasCount(0);
  }

  @Test
  void everyChoiceAndCounterHasItsFigureAndTagsHaveTotals() {
    sendForum();
    signIn(READER, "overview?space=forum");
    String[] figures = {"3", "0", "1", "4", "-1 score", "2.7 of 3"};
    assertTexts(".value", figures);
    assertTexts(".distribution li", "up0", "down1", "good2", "fair1", "bad0");
    assertThat(page.locator("#trending .named")).hasText("겨울 여행");
    assertThat(page.locator("#known-tags option")).hasAttribute("value", "여행");

    awaitNewPage(page.locator("#tab-tags")::click);
    assertTexts("#viewed a", "여행2");
    awaitNewPage(page.locator("#viewed a")::click);
    assertThat(page.locator("main")).containsText("A tag on 2 contents.");
    assertThat(page.locator(".value").first()).hasText("2");
    assertTexts("#viewed .id", LONG + "1", "007");

    open("content?space=forum&id=007&kind=stars");
    assertThat(page.locator(".likers .badge").allTextContents())
        .containsExactlyInAnyOrder("good", "good", "fair");
  }

  @Test
  void markupInIdsTitlesUsersAndTagsIsShownAsText() {
    send("forum", view(MARKUP), like(MARKUP, MARKUP, "like"), describe(MARKUP, MARKUP, MARKUP));
    signIn(READER, "overview?space=forum");
    awaitNewPage(page.locator("#viewed a")::click);
    assertTexts("h1, .title .note, .tags a, .likers bdi", MARKUP, MARKUP, MARKUP, MARKUP);
    awaitNewPage(page.locator(".tags a")::click);
    assertTexts("h1, #viewed bdi", MARKUP, MARKUP, MARKUP);
  }

  @Test
  void aDownloadKeepsEveryIdAsTextAndHoldsTheWholeRanking() {
    String digits = "9".repeat(130);
    List<String> ids =
        List.of("+1", "-1", "/글,\"x\"", "007", digits, "=1+1", "@a", "MAR1", "a;=1", "true", "한글");
    send("forum", ids.stream().map(DashboardFixture::view).toList());
    send("forum", describe("007", "=제목"));
    signIn(READER, "overview?space=forum");
    assertThat(download("Most viewed").replace('"', '\'').lines())
        .containsExactly(
            "\uFEFF'Id','Title','Views'",
            "'=''+1''','',1",
            "'=''-1''','',1",
            "'/글,''x''','',1",
            "'=''007''','=''=제목''',1",
            "'=''%s''&''%s''','',1".formatted("9".repeat(120), "9".repeat(10)),
            "'=''=1+1''','',1",
            "'=''@a''','',1",
            "'=''MAR1''','',1",
            "'=''a;''&''=1''','',1",
            "'=''true''','',1",
            "'한글','',1");
  }

  @Test
  void everyPageFitsAPhoneAndAxeFindsNothingSerious() {
    sendForum();
    page.setViewportSize(360, 700);
    page.navigate(address());
    page.evaluate(Bundled.text(DashboardTest.class, "/axe.min.js"));
    assertFitAndAccessible("signing in");
    signIn(ADMIN, "overview?space=forum");
    for (Locator id : page.locator("#viewed .id, .legend").all()) {
      assertThat(id.evaluate("e => e.scrollWidth <= e.closest('.stack').clientWidth"))
          .isEqualTo(true);
    }
    assertThat(page.locator("#from").boundingBox().width).isGreaterThanOrEqualTo(140);
    assertFitAndAccessible("the overview");
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    assertFitAndAccessible("the overview in the dark");

    for (String link :
        List.of(
            "overview?space=default",
            "overview?space=blog",
            "settings?space=default",
            "settings?space=forum",
            "add?space=forum",
            "health?space=forum",
            "tags?space=forum",
            "tag?space=forum&tag=여행",
            "search?space=forum&q=주소",
            "content?space=forum&id=" + LONG + "1")) {
      open(link);
      assertFitAndAccessible(link);
    }
    button("Merge").click();
    assertFitAndAccessible("a dialog");
  }

  private void assertFitAndAccessible(String what) {
    assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
        .as(what)
        .isLessThanOrEqualTo(360);
    Object serious =
        page.evaluate(
            """
            async () => (await axe.run({resultTypes: ['violations']})).violations
              .filter(({impact}) => ['serious', 'critical'].includes(impact))
              .map(({id, nodes}) => `${id}: ${nodes[0].html}`)
            """);
    assertThat((List<?>) serious).as(what).isEmpty();
  }

  private static void sendForum() {
    send(
        "forum",
        view("007"),
        view(LONG + "1"),
        view(LONG + "2"),
        like("007", "김민수", "like"),
        like("007", "ann", "down"),
        like("007", "ann", "good"),
        like("007", "bob", "good"),
        like("007", "cy", "fair"),
        JsonObject.of("type", "add", "content", "007", "counter", "shares", "by", 4),
        describe("007", "겨울 여행", "여행"),
        describe(LONG + "1", "", "여행"));
  }

  private void search(String text) {
    page.getByLabel("Find a page").fill(text);
    awaitNewPage(() -> page.keyboard().press("Enter"));
  }

  private String download(String card) {
    Download file = page.waitForDownload(button("Download CSV: " + card)::click);
    assertThat(file.suggestedFilename()).endsWith(".csv");
    try {
      return Files.readString(file.path());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
