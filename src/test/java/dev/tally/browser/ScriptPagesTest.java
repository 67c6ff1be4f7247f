package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which page the script takes this for. */
class ScriptPagesTest extends ScriptFixture {
  private static final String WITHOUT_NAVIGATION_API = "window.navigation = undefined";

  @Test
  void theIdIsDataIdThenTheCanonicalLink() {
    String body = "<link rel=canonical href=https://www.blog.example/canonical>" + VIEWS;
    visit("/spelling-1", "", body);
    assertThat(views()).hasText("1");
    visit("/spelling-2", "", body);
    assertThat(views()).hasText("2");
    visit("/spelling-3", "data-id=/named", body);
    assertThat(views()).hasText("1");
    visit("/spelling-4", "data-count=false", body);
    assertThat(views()).hasText("2");
    assertThat(viewsOf("/named")).isEqualTo(1);
  }

  @Test
  void aCanonicalLinkToAnUnlistedSiteIsIgnoredAndRelativeIdsFollowThePage() {
    startAt("/blog/post-6", 60);
    visit(
        "/blog/post-5",
        "",
        "<link rel=canonical href=https://medium.example/@me/copy><base href=/elsewhere/>"
            + VIEWS
            + "<b data-tally=views data-id=./post-6></b><b data-tally=views data-id=../blog/post-6></b>"
            + "<tally-like data-id=./post-6></tally-like>");
    assertThat(page.locator("b")).hasText(new String[] {"60", "60"});
    heart(false, 0).click();
    awaitLikes("/blog/post-6", 1);
    assertThat(viewsOf("/blog/post-5")).isEqualTo(1);
    assertThat(viewsOf("/@me/copy")).isZero();
  }

  @Test
  void aHashRouteIsAPageAndAnAnchorIsNot() {
    startAt("/hash#/post/2", 20);
    visit(
        "/hash/#/post/1",
        "",
        "<link rel=canonical href=/hash/><a href=#/post/2>next</a>" + VIEWS + HEART);
    heart(false, 0).click();
    page.getByText("next").click();
    assertThat(views()).hasText("21");
    assertThat(heart(false, 0)).isVisible();
    page.evaluate("location.hash = '#/'");
    assertThat(views()).hasText("1");
    page.evaluate("location.hash = 'top'");
    heart(false, 0).click();
    awaitLikes("/hash", 1);
    assertThat(viewsOf("/hash")).isEqualTo(1);
    assertThat(stored("/hash#/post/1").getMap())
        .containsEntry("likes", 1)
        .containsEntry("views", 1);
  }

  @Test
  void aCanonicalLinkThatComesLateNamesItsOwnPage() {
    startAt("/late/2", 20);
    startAt("/late/3", 30);
    visit("/slug/1", "", "<link rel=canonical href=/late/1>" + VIEWS + HEART);
    assertThat(views()).hasText("1");
    for (List<String> step : List.of(List.of("2", "21"), List.of("3", "31"), List.of("1", "2"))) {
      page.evaluate(
          """
          n => {
            history.pushState(null, '', '/slug/' + n);
            setTimeout(() => (document.querySelector('link').href = '/late/' + n), 100);
          }""",
          step.get(0));
      assertThat(views()).hasText(step.get(1));
    }
    heart(false, 0).click();
    awaitLikes("/late/1", 1);
    assertThat(viewsOf("/late/3")).isEqualTo(31);
  }

  @Test
  void aNameAfterTheViewCountsAgainOnlyForAnotherContent() {
    startAt("/renamed", 40);
    visit("/unnamed?utm_source=x", "", VIEWS);
    assertThat(views()).hasText("1");
    page.evaluate(
        "document.head.append(Object.assign(document.createElement('link'), {rel: 'canonical', href: '/unnamed/'}))");
    until(() -> proxy.requests("GET /public/counts").size() == 2);
    page.evaluate("document.querySelector('link').href = '/renamed'");
    assertThat(views()).hasText("41");
    assertThat(viewsOf("/unnamed")).isEqualTo(1);
  }

  @Test
  void singlePageNavigationCountsEachPageEvenIfTheCanonicalLinkStays() {
    visit("/spa-1", "", "<link rel=canonical href=/spa-1>" + VIEWS);
    assertThat(views()).hasText("1");
    startAt("/spa-2", 10);
    page.evaluate("history.pushState(null, '', '/spa-2')");
    assertThat(views()).hasText("11");

    page.evaluate("history.replaceState(null, '', '?q=typing'); history.pushState(null, '', '#h')");
    page.evaluate(
        """
        const late = document.body.appendChild(document.createElement('b'));
        Object.assign(late.dataset, {tally: 'views', id: '/spa-1'});
        """);
    assertThat(page.locator("b")).hasText("1");
    page.evaluate("history.go(-2)");
    assertThat(views()).hasText("2");
    assertThat(proxy.requests("/public/view")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", WITHOUT_NAVIGATION_API})
  void everyWayToMoveIsSeen(String browser) {
    String path = "/moves-" + browser.length();
    startAt(path + "?p=2", 20);
    startAt(path + "/saved", 30);
    page.addInitScript("window.push = history.pushState.bind(history);" + browser);
    visit(path + "?p=1", "", VIEWS + HEART);
    assertThat(views()).hasText("1");
    page.evaluate("history.pushState(null, '', '?p=2'); history.replaceState({a: 1}, '')");
    assertThat(views()).hasText("21");
    page.evaluate("history.replaceState(null, '', '?p=2&q=typing')");
    heart(false, 0).click();
    awaitLikes(path + "?p=2", 1);
    page.evaluate("path => push(null, '', path + '/saved')", path);
    assertThat(views()).hasText("31");

    page.evaluate(
        """
        path => {
          push(null, '', path + '/redirect');
          history.replaceState(null, '', path + '/quick');
          document.querySelector('tally-like').shadowRoot.querySelector('button').click();
        }""",
        path);
    awaitLikes(path + "/quick", 1);
    assertThat(views()).hasText("1");
    assertThat(viewsOf(path + "/redirect")).isZero();
  }

  @Test
  void aTagThatPjaxBringsWithoutRunningItNamesThePageAndTheUser() {
    site.dropPolicy();
    startAt("/pjax-2", 20);
    visit("/pjax?n=1", "data-id=/pjax-1 data-token=" + Jwts.of("ann"), VIEWS + HEART);
    assertThat(views()).hasText("1");
    page.evaluate(
        """
        html => {
          history.pushState(null, '', '?n=2');
          setTimeout(() => (document.body.innerHTML = html), 200);
        }""",
        VIEWS + HEART + tag("data-id=/pjax-2 data-token=" + Jwts.of("bob")));
    assertThat(views()).hasText("21");
    heart(false, 0).click();
    awaitLikes("/pjax-2", 1);
    assertThat(likers("/pjax-2")).containsExactly("bob");
    assertThat(viewsOf("/pjax-1")).isEqualTo(1);
  }

  @Test
  void visitNamesThePageAndCountsItOnceBesideAnyNavigation() {
    visit("/told", "", VIEWS + HEART);
    assertThat(views()).hasText("1");
    page.evaluate("tally.visit('/told/')");
    List<String> ways =
        List.of(
            "tally.visit(ID)",
            "history.pushState(null, '', '/a'); tally.visit(ID)",
            "history.pushState(null, '', '/b'); setTimeout(() => tally.visit(ID), 100)",
            "tally.visit(ID); history.pushState(null, '', '/c')");
    for (int i = 1; i <= ways.size(); i++) {
      startAt("/told-" + i, 10L * i);
      page.evaluate(ways.get(i - 1).replace("ID", "'/told-" + i + "'"));
      assertThat(views()).hasText(i + "1");
    }
    heart(false, 0).click();
    awaitLikes("/told-4", 1);
    assertThat(viewsOf("/told")).isEqualTo(1);
    assertThat(proxy.requests("/public/view")).hasSize(6);
  }

  @Test
  void withoutAutomaticCountsVisitCountsEvenBeforeThePageIsRead() {
    site.anyPage(
        tag("data-count=false data-space=exact").replace("defer", "")
            + "<script>tally.visit(77)</script>"
            + VIEWS);
    page.navigate(site.url() + "/early");
    assertThat(views()).hasText("1");
    assertThat(tally.get("/v1/contents/77?space=exact").getLong("views")).isEqualTo(1);
    assertThat(proxy.requests("/public/view")).hasSize(1);
  }

  /** A browser under automation keeps no page in its back-forward cache. */
  @Test
  void aPageThatComesBackFromTheCacheIsCountedUnderItsName() {
    visit("/cached", "data-count=false", VIEWS);
    page.evaluate("tally.visit('/cached-name')");
    assertThat(views()).hasText("1");
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))");
    assertThat(views()).hasText("2");
  }

  /** A browser under automation does not prerender, so the page is told that it does. */
  @Test
  void aPrerenderedPageCountsOnlyOnceItIsShown() {
    page.addInitScript("Object.defineProperty(document, 'prerendering', {value: true})");
    visit("/prerendered", "", VIEWS);
    page.evaluate("new Promise(done => setTimeout(done, 200))");
    assertThat(proxy.requests("/public/view")).isEmpty();
    page.evaluate("document.dispatchEvent(new Event('prerenderingchange'))");
    assertThat(views()).hasText("1");
  }
}
