package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The script beside the real routers, over a slow link. */
class ScriptRoutersTest extends ScriptFixture {
  @BeforeEach
  void slowLink() {
    proxy.delay("/public/", Duration.ofMillis(40));
  }

  /**
   * Pages 1 and 3 are anonymous, page 2 is Ann's and page 4 is Bob's. Bob claims the like of page
   * 3.
   */
  @ParameterizedTest
  @CsvSource({
    "turbo.js, head",
    "turbo.js, body",
    "htmx2.js, body",
    "htmx4.js, body",
    "pjax.js, body"
  })
  void eachPageThatIsSwappedInHasItsOwnIdAndUser(String library, String place) {
    String root = "/" + library + "-" + place + "/";
    String bundle = site.bundle(library);
    String[] tokens = {"", "data-token=" + Jwts.of("ann"), "", "data-token=" + Jwts.of("bob")};
    for (int n = 1; n <= 4; n++) {
      String tag = tag("data-id=" + root + "id-" + n + " " + tokens[n - 1]);
      String next = "<a href=" + root + (n % 4 + 1) + ">next</a>";
      site.page(
          root + n,
          "<!doctype html><head>%s%s</head><body hx-boost=true hx-boost:inherited=true>%s%s%s%s</body>"
              .formatted(
                  bundle,
                  place.equals("head") ? tag : "",
                  VIEWS,
                  HEART,
                  next,
                  place.equals("body") ? tag : ""));
      startAt(root + "id-" + n, 10L * n);
    }
    page.navigate(site.url() + root + 1);
    page.evaluate("window.sameDocument = true");
    assertThat(views()).hasText("11");
    for (int n : new int[] {2, 3, 4, 1}) {
      page.getByText("next").click();
      assertThat(views()).hasText(n == 1 ? "12" : n + "1");
      page.waitForFunction("!document.querySelector('[data-turbo-preview],[aria-busy]')");
      heart(false, 0).click();
      awaitLikes(root + "id-" + n, 1);
    }
    assertThat(likers(root + "id-2")).containsExactly("ann");
    assertThat(likers(root + "id-4")).containsExactly("bob");
    assertThat(likers(root + "id-1").get(0)).startsWith("\u001f");
    assertThat(likers(root + "id-3")).containsExactly("bob");

    page.goBack();
    assertThat(views()).hasText("42");
    assertThat(proxy.requests("/public/view")).hasSize(6);
    assertThat(page.evaluate("window.sameDocument")).isEqualTo(true);
  }

  /** Each app has the manual's recipe, and a list with a button inside each link. */
  @ParameterizedTest
  @CsvSource({"vue.js, /vue/post/", "vue.js, /vue-hash#/post/", "react.jsx, /react/post/"})
  void eachRouteOfAnAppIsAPage(String app, String posts) {
    startAt(posts + 2, 20);
    startAt(posts + 3, 30);
    site.anyPage("<!doctype html>" + tag("") + site.bundle(app) + "<div id=app></div>");
    page.navigate(site.url() + posts + 1);
    page.evaluate("window.sameDocument = true");
    assertThat(views()).hasText("1");
    heart(false, 0).click();
    page.getByText("Post 2").click();
    assertThat(views()).hasText("21");
    assertThat(heart(false, 0)).isVisible();

    button(page, "Listed 0", false).click();
    awaitLikes(posts + 3, 1);
    proxy.answer502("/public/");
    page.getByText("Post 3").click();
    awaitErrors(0);
    assertThat(views()).not().hasText("21");
    proxy.heal();
    assertThat(views()).hasText("31");

    page.getByText("Log in").click();
    until(() -> likers(posts + 3).equals(List.of("ann")));
    assertThat(heart(true, 1)).isVisible();
    page.evaluate("history.go(-2)");
    assertThat(views()).hasText("2");
    assertThat(heart(true, 1)).isVisible();
    assertThat(viewsOf(posts + 2)).isEqualTo(21);
    assertThat(page.evaluate("window.sameDocument")).isEqualTo(true);
  }

  @BeforeEach
  void giveTheAppsAToken() {
    page.addInitScript("window.annsToken = '" + Jwts.of("ann") + "'");
  }
}
