package dev.tally.browser;

import static dev.tally.browser.Visitor.BLOG;
import static dev.tally.browser.Visitor.header;
import static dev.tally.browser.Visitor.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

/** The tests share one Tally, and each has ids of its own. */
class PublicRoutesTest {
  private static final String ALLOWED = "Access-Control-Allow-Origin";

  private static TestTally tally;
  private static Visitor visitor;

  @BeforeAll
  static void start() {
    tally =
        Visitor.start(
            Mode.EMBEDDED, "{'kinds':['like','🎉'],'badgeCounts':true,'publicRankings':true}");
    visitor = new Visitor(tally);
  }

  @AfterAll
  static void stop() {
    tally.close();
  }

  @Test
  void aViewerIsTheConnectionsAddressAndAgent() {
    assertThat(visitor.view("/viewer")).isEqualTo(json("{'counted':true,'views':1}"));
    assertThat(visitor.view("/viewer"))
        .isEqualTo(json("{'counted':false,'reason':'cooldown','views':1}"));
    visitor.from("203.0.113.5").view("/viewer");
    visitor.with("User-Agent", Visitor.AGENT + " Edg/140.0").view("/viewer");
    assertThat(visitor.counts("/viewer").getLong("visitors")).isEqualTo(3);
  }

  @Test
  void aCallerCannotSayWhoOrWhenItIs() {
    tally.ok("PUT", "/v1/contents/-/likes/alice?id=/posed");
    for (String claim :
        List.of("", "user=a", "ip=192.0.2.1", "agent=b", "at=2020-01-01T00:00:00Z")) {
      visitor.ok("POST", "/public/view?id=/posed&" + claim);
    }
    visitor.withNewToken().ok("DELETE", "/public/like?id=/posed&user=alice");
    JsonObject read = visitor.ok("GET", "/public/counts?id=/posed&user=alice");
    assertThat(TestTally.objects(read, "items"))
        .containsExactly(
            json("{'id':'/posed','likes':1,'views':1,'visitors':1,'kinds':{'🎉':{'count':0}}}"));
  }

  @Test
  void everySpellingOfAPageIsOneCount() {
    List<String> spellings =
        List.of(
            "https://blog.example/%E4%B8%AD%E6%96%87/",
            "https://www.blog.example/中文/index.html", "/中文#top", "/中文?utm_source=x");
    for (int i = 0; i < spellings.size(); i++) {
      visitor.from("203.0.113." + i).view(spellings.get(i));
    }
    assertThat(visitor.counts("/中文").getLong("views")).isEqualTo(4);
  }

  @Test
  void twoThousandConcurrentViewsAreTwoThousand() throws InterruptedException {
    List<Callable<JsonObject>> views =
        IntStream.range(0, 2000)
            .mapToObj(i -> visitor.from("10.1." + i / 256 + "." + i % 256))
            .<Callable<JsonObject>>map(one -> () -> one.view("/busy"))
            .toList();
    ExecutorService callers = Executors.newFixedThreadPool(32);
    callers.invokeAll(views);
    callers.shutdown();
    assertThat(visitor.counts("/busy").getLong("views")).isEqualTo(2000);
  }

  @ParameterizedTest
  @CsvSource({
    "User-Agent, facebookexternalhit/1.1",
    "User-Agent, Mozilla/5.0 (compatible; Bytespider)",
    "Sec-Purpose, prefetch;prerender",
    "Purpose, prefetch",
    "X-Moz, prefetch",
    "X-Purpose, preview"
  })
  void crawlersAndPrefetchesCountAsNothing(String name, String value) {
    assertThat(visitor.with(name, value).view("/crawled"))
        .isEqualTo(json("{'counted':false,'reason':'bot','views':0}"));
  }

  @Test
  void aLikeIsAStateAndAnswersWithTheNewCount() {
    Visitor first = visitor.withNewToken();
    Visitor colleague = visitor.withNewToken();
    first.ok("PUT", "/public/like?id=/liked");
    assertThat(first.ok("PUT", "/public/like?id=/liked"))
        .isEqualTo(json("{'liked':true,'changed':false,'likes':1}"));
    assertThat(colleague.ok("PUT", "/public/like?id=/liked").getLong("likes")).isEqualTo(2);
    colleague.ok("DELETE", "/public/like?id=/liked");
    assertThat(colleague.ok("DELETE", "/public/like?id=/liked"))
        .isEqualTo(json("{'liked':false,'changed':false,'likes':1}"));
    colleague.ok("PUT", "/public/like?id=/liked&kind=" + TestTally.escape("🎉"));

    assertThat(first.counts("/liked").getBoolean("liked")).isTrue();
    assertThat(colleague.counts("/liked").getBoolean("liked")).isFalse();
    assertThat(colleague.counts("/liked").getJsonObject("kinds"))
        .isEqualTo(json("{'🎉':{'count':1,'liked':true}}"));
  }

  @Test
  void readsAnswerAsTheirTwinsAndNeverCount() {
    visitor.view("/twin");
    tally.flush();
    JsonObject totals = tally.get("/v1/totals");
    assertThat(visitor.ok("GET", "/public/counts?id=/twin&id=/never-seen"))
        .isEqualTo(tally.get("/v1/contents?id=/twin&id=/never-seen"));
    assertThat(visitor.ok("GET", "/public/top?by=views&prefix=/twin"))
        .isEqualTo(json("{'items':[{'id':'/twin','count':1}]}"));
    assertThat(visitor.from("203.0.113.77").send("GET", "/public/badge.svg?id=/twin").body())
        .contains("views: 1");
    assertThat(visitor.ok("GET", "/public/counts?totals=1").getJsonObject("totals"))
        .isEqualTo(totals);
    assertThat(visitor.ok("GET", "/public/totals")).isEqualTo(totals);
  }

  @ParameterizedTest
  @CsvSource({
    "POST, view",
    "PUT, like",
    "DELETE, like",
    "POST, token",
    "GET, counts",
    "GET, totals",
    "GET, top",
    "GET, live"
  })
  void aSpaceWithoutOriginsIsClosed(String method, String route) {
    visitor.refused(method, "/public/" + route + "?id=a&space=closed", 403, "lists no origins");
  }

  @ParameterizedTest
  @CsvSource({"POST, view", "PUT, like", "DELETE, like", "POST, token"})
  void aWriteNeedsAListedOrigin(String method, String route) {
    Visitor liker = visitor.withNewToken();
    for (String origin :
        new String[] {null, "null", BLOG + ".example", BLOG + ":8443", "https://other.example"}) {
      HttpResponse<String> refusal =
          liker
              .with("Origin", origin)
              .refused(method, "/public/" + route + "?id=/no", 403, "Origin");
      assertThat(header(refusal, ALLOWED)).isNull();
    }
    assertThat(visitor.counts("/no").getLong("views")).isZero();
  }

  @Test
  void onlyAListedSiteMayReadAnswersOrPassAPreflight() {
    HttpResponse<String> preflight = visitor.send("OPTIONS", "/public/like?id=a");
    assertThat(preflight.statusCode()).isEqualTo(204);
    assertThat(header(preflight, ALLOWED)).isEqualTo(BLOG);
    assertThat(header(preflight, "Access-Control-Allow-Methods")).contains("PUT", "DELETE");

    Visitor stranger = visitor.with("Origin", "https://stranger.example");
    assertThat(header(stranger.refused("OPTIONS", "/public/like", 403, "Origin"), ALLOWED))
        .isNull();
    assertThat(header(stranger.send("GET", "/public/totals"), ALLOWED)).isNull();
    assertThat(header(visitor.send("GET", "/public/totals"), "Vary")).isEqualTo("Origin");
  }

  @ParameterizedTest
  @CsvSource({
    "POST, view, 400, id is required",
    "POST, view?id=%FF, 400, UTF-8",
    "GET, counts, 400, id",
    "GET, top?period=never, 400, period",
    "GET, top?tag=a&tag=b, 400, tag",
    "PUT, like?id=a&kind=undeclared, 400, kinds",
    "PUT, like?id=a, 401, Authorization",
    "GET, totals?space=closed, 403, origins",
    "GET, totals?space=misspelt, 404, space",
    "GET, likers?id=a, 404, route",
    "GET, view?id=a, 405, method"
  })
  void errorsCarryTheCorsHeaders(String method, String route, int status, String detail) {
    assertThat(header(visitor.refused(method, "/public/" + route, status, detail), ALLOWED))
        .isEqualTo(BLOG);
  }

  @Test
  void aBadgeIsNeverCachedAndCountsOnlyWhereAllowed() {
    Visitor image = visitor.with("Origin", null);
    HttpResponse<String> badge = image.send("GET", "/public/badge.svg?id=/badge&count=1");
    assertThat(badge.body()).contains("views: 1");
    assertThat(header(badge, "Content-Type")).startsWith("image/svg+xml");
    assertThat(header(badge, "Cache-Control")).contains("no-store", "no-cache", "max-age=0");
    assertThat(image.send("GET", "/public/badge.svg?id=/badge&count=1&space=other").body())
        .contains("views: 0");
    assertThat(image.send("GET", "/public/badge.svg?show=site-likes&space=other").body())
        .contains("likes: 0");
  }

  @ParameterizedTest
  @CsvSource({
    "id=a&show=users, show",
    "show=views, id is required",
    "id=%FF, percent-encoded",
    "id=a&space=closed, lists no origins",
    "id=a&space=%3Cb%3E%00, space"
  })
  void aMistakenBadgeNamesTheMistake(String query, String mistake) throws Exception {
    HttpResponse<String> badge = visitor.send("GET", "/public/badge.svg?" + query);
    assertThat(badge.statusCode()).isEqualTo(200);
    assertThat(header(badge, "Content-Type")).startsWith("image/svg+xml");
    assertThat(image(badge.body()).getDocumentElement().getAttribute("aria-label"))
        .contains(mistake);
  }

  @ParameterizedTest
  @CsvSource({
    "https://blog.example/link, /link",
    "http://www.blog.example/link, /link",
    "https://www.mirror.example/link, /link",
    "https://blog.example:8443/link, /page",
    "https://blog.example.org/link, /page",
    "https://other.example/link, /page"
  })
  void aCanonicalLinkHoldsOnThePagesSiteOrAListedOne(String link, String id) {
    assertThat(visitor.counts(link + "\thttps://mirror.example/page").getString("id"))
        .isEqualTo(id);
  }

  @Test
  void aViewUnlessTheSameContentCountsOnlyAnother() {
    assertThat(visitor.ok("POST", "/public/view?id=/late&unless=" + BLOG + "/late/"))
        .isEqualTo(json("{'counted':false,'reason':'duplicate','views':0}"));
    assertThat(visitor.ok("POST", "/public/view?id=/late&unless=%00").getLong("views"))
        .isEqualTo(1);
  }

  @Test
  void rankingsArePrivateUnlessTheSpaceOpensThem() {
    visitor.refused("GET", "/public/top?by=views&space=other", 403, "publicRankings");
  }

  @Test
  void noPublicAnswerShowsTagsLikersOrHidingAndOnlyRankingsShowTitles() {
    for (String id : List.of("/shown", "/hidden")) {
      tally.ok("PUT", "/v1/contents/-/likes/alice?id=" + id);
      String description = "{'title':'A title','tags':['draft'],'hidden':%s}";
      tally.ok(
          "PATCH",
          "/v1/contents/-?id=" + id,
          json(description.formatted(id.equals("/hidden"))).encode());
    }
    tally.ok("POST", "/v1/flush");
    String[] secrets = {"tags", "draft", "recent", "alice", "\"hidden\""};
    String query = "?id=/hidden&recent=3&totals=1";
    assertThat(tally.get("/v1/contents/-?id=/hidden&recent=3").encode()).contains(secrets);
    try (Stream<String> live = events(visitor, "/public/live?id=/hidden&recent=3")) {
      assertThat(
              List.of(
                  live.iterator().next(),
                  visitor.ok("GET", "/public/counts" + query).encode(),
                  visitor.ok("GET", "/public/totals" + query).encode(),
                  visitor.ok("POST", "/public/view" + query).encode(),
                  visitor.withNewToken().ok("PUT", "/public/like" + query).encode()))
          .allSatisfy(answer -> assertThat(answer).doesNotContain(secrets).doesNotContain("title"));
    }
    for (String ranking : List.of("/public/top?by=likes&tag=draft", "/public/trending?tag=draft")) {
      assertThat(visitor.ok("GET", ranking).encode())
          .contains("/shown", "A title")
          .doesNotContain(secrets)
          .doesNotContain("/hidden");
    }
  }

  @Test
  void aStreamShowsChangedTagsOnlyToTheOwner() {
    tally.ok("PUT", "/v1/contents/-/tags?id=/tagged", "{\"tags\":[\"draft\"]}");
    try (Stream<String> open = events(visitor, "/public/live?id=/tagged");
        Stream<String> keyed = events(visitor.holding(TestTally.KEY), "/v1/live?id=/tagged")) {
      Iterator<String> forAnyone = open.iterator();
      Iterator<String> forTheOwner = keyed.iterator();
      assertThat(forAnyone.next()).contains("/tagged").doesNotContain("draft");
      assertThat(forTheOwner.next()).contains("draft");

      tally.ok("PUT", "/v1/contents/-/tags?id=/tagged", "{\"tags\":[\"secret\"]}");
      assertThat(forTheOwner.next()).contains("secret");
      visitor.view("/tagged");
      assertThat(forAnyone.next()).contains("\"views\":1").doesNotContain("secret");
    }
  }

  private static Stream<String> events(Visitor listener, String path) {
    return Visitor.CLIENT
        .sendAsync(listener.request("GET", path), HttpResponse.BodyHandlers.ofLines())
        .join()
        .body()
        .filter(line -> line.startsWith("data:"));
  }

  @Test
  void behindAnImageProxyEachFetchOfABadgeIsAViewWithNoViewer() {
    Visitor image = visitor.with("Origin", null);
    String badge = "/public/badge.svg?id=/proxied&count=1";
    for (String agent :
        List.of(
            "github-camo (876de43e)",
            "github-camo (876de43e)",
            "Camo Asset Proxy 2.3.0",
            "Mozilla/5.0 (Windows NT 5.1; rv:11.0) Gecko Firefox/11.0 (via ggpht.com GoogleImageProxy)",
            "YahooMailProxy; https://help.example/mail-proxy",
            "Googlebot-Image/1.0")) {
      image.with("User-Agent", agent).send("GET", badge);
    }
    assertThat(visitor.counts("/proxied").getMap())
        .containsEntry("views", 5)
        .containsEntry("visitors", 0);
    assertThat(visitor.with("User-Agent", "github-camo (1)").view("/proxied").getString("reason"))
        .isEqualTo("bot");
  }

  @Test
  void headNeedsNoOriginAndNeverCounts() {
    HttpResponse<String> head =
        visitor.with("Origin", null).send("HEAD", "/public/badge.svg?id=/headed&count=1");
    assertThat(header(head, "Content-Type")).startsWith("image/svg+xml");
    assertThat(visitor.counts("/headed").getLong("views")).isZero();
  }

  @Test
  void aBadgeShowsBigNumbersAndAnyLabelAsText() throws Exception {
    tally.ok("PUT", "/v1/contents/-/baseline?id=/big", "{\"likes\":5000000000}");
    String label = "\"><script>&'좋아요";
    String svg =
        visitor
            .send("GET", "/public/badge.svg?id=/big&show=likes&label=" + TestTally.escape(label))
            .body();
    Document image = image(svg);
    assertThat(image.getElementsByTagName("script").getLength()).isZero();
    assertThat(image.getDocumentElement().getAttribute("aria-label"))
        .isEqualTo(label + ": 5,000,000,000");
  }

  private static Document image(String svg) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));
  }

  @Test
  void theScriptIsUnderSixKilobytesAndIsRevalidated() throws Exception {
    HttpResponse<byte[]> script =
        Visitor.CLIENT.send(
            visitor.with("Accept-Encoding", "gzip").request("GET", "/tally.js"),
            HttpResponse.BodyHandlers.ofByteArray());
    assertThat(script.body()).hasSizeLessThan(6000);
    assertThat(new GZIPInputStream(new ByteArrayInputStream(script.body())))
        .hasBinaryContent(visitor.send("GET", "/tally.js").body().getBytes(UTF_8));
    Visitor returning = visitor.with("If-None-Match", header(script, "ETag"));
    assertThat(returning.send("GET", "/tally.js").statusCode()).isEqualTo(304);
  }
}
