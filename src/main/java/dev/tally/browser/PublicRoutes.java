package dev.tally.browser;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import dev.tally.api.Reads;
import dev.tally.api.Writes;
import dev.tally.counter.Courier;
import dev.tally.http.Mount;
import dev.tally.http.Web;
import dev.tally.model.Counts;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Problem;
import dev.tally.model.Viewer;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that need no key. Who the caller is comes from the connection and its token only. */
final class PublicRoutes {
  private static final int MAX_AGENT_CHARS = 2048;
  private static final int MAX_LABEL_BYTES = 64;
  private static final String OF_SPACE = "site-";

  /** Camo, which GitHub and GitLab run, and whatever calls itself a proxy of images or mail. */
  private static final Pattern IMAGE_PROXY =
      Pattern.compile("(?i)\\bcamo\\b|(?:image|img|mail|media|asset)[ _-]?proxy");

  record Token(String token) {}

  /** With the space's totals if asked, so that one request fills a page. */
  record PageCounts(
      List<Answer.Content> items, Answer.@Nullable Totals totals, @Nullable Boolean stale) {}

  private final Web web;
  private final Courier courier;
  private final Gate gate;
  private final Quotas quotas;
  private final Tokens tokens;
  private final Live live;

  /** With a queue of sums of its own, which strangers can fill without refusing the site's. */
  private final Api rankings;

  PublicRoutes(Web web, Courier courier, Gate gate, Quotas quotas, Tokens tokens, Live live) {
    this.web = web;
    this.courier = courier;
    this.gate = gate;
    this.quotas = quotas;
    this.tokens = tokens;
    this.live = live;
    rankings = new Api(web.api().settings(), web.api().clock());
  }

  void mount(Router router) {
    router.route("/public/*").handler(gate::addHeaders);
    router
        .optionsWithRegex("/public/(?:view|like|token|counts|totals|top|live|badge.svg)")
        .handler(gate::preflight);
    router.post("/public/view").handler(json(this::view));
    router.put("/public/like").handler(json(caller -> wish(caller, true)));
    router.delete("/public/like").handler(json(caller -> wish(caller, false)));
    router.post("/public/token").handler(json(this::token));
    Mount.read(router, "/public/counts").handler(json(this::counts));
    Mount.read(router, "/public/totals").handler(json(this::totals));
    Mount.read(router, "/public/top").handler(json(this::top));
    Mount.read(router, "/public/live").handler(admitted(this::live));
    Mount.read(router, "/public/badge.svg").handler(admitted(this::badge));
  }

  private Handler<RoutingContext> admitted(Function<Caller, Future<?>> route) {
    return routed -> route.apply(gate.admit(routed)).onFailure(routed::fail);
  }

  private Handler<RoutingContext> json(Function<Caller, Future<?>> route) {
    return admitted(
        caller ->
            route
                .apply(caller)
                .onSuccess(
                    answer -> web.replies().json(caller.response(), Audience.PUBLIC.json(answer))));
  }

  private Future<Answer.Viewed> view(Caller caller) {
    String id = caller.content();
    String ip = caller.address().getHostAddress();
    String agent =
        Ascii.truncate(requireNonNullElse(caller.header("User-Agent"), ""), MAX_AGENT_CHARS, "");
    Event view =
        isPrefetch(caller)
            ? new Event.Crawl(id)
            : Event.view(id, null, ip, agent, Event.UNDATED, null);
    Future<Void> allowed = succeededFuture();
    if (view instanceof Event.View) {
      quotas.chargeViewer(caller, new Viewer.Anonymous(ip, agent));
      allowed = chargeIfNew(caller, id);
    }
    return allowed.compose(charged -> courier.send(Writes.view(caller.space(), view)));
  }

  /** An image proxy fetches for many readers and hides them, so its views have no viewer. */
  private Future<Answer.Viewed> badgeView(Caller caller) {
    if (!isImageProxy(caller) || isPrefetch(caller)) {
      return view(caller);
    }
    Event view = new Event.View(caller.content(), null, Event.UNDATED, null);
    return chargeIfNew(caller, view.content())
        .compose(charged -> courier.send(Writes.view(caller.space(), view)));
  }

  private static boolean isImageProxy(Caller caller) {
    String agent = caller.header("User-Agent");
    return agent != null && IMAGE_PROXY.matcher(agent).find();
  }

  private static boolean isPrefetch(Caller caller) {
    return Stream.of("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz")
        .map(caller::header)
        .anyMatch(purpose -> purpose != null && purpose.startsWith("pre"));
  }

  private Future<Answer.Liked> wish(Caller caller, boolean liked) {
    String id = caller.content();
    String kind =
        caller.space().kind("kind", requireNonNullElse(caller.query().text("kind"), Counts.LIKE));
    return tokens
        .user(caller)
        .compose(user -> chargeIfNew(caller, id).map(user))
        .map(user -> new Event.Wish(id, user, kind, liked, Event.UNDATED, null))
        .compose(wish -> courier.send(Writes.wish(caller.space(), wish)));
  }

  /** An id that cannot be looked up is charged as new, so views go on while the store is away. */
  private Future<Void> chargeIfNew(Caller caller, String id) {
    if (quotas.knows(caller, id)) {
      return succeededFuture();
    }
    return countsOf(caller, id)
        .otherwise(Counts.ZERO)
        .map(
            counts -> {
              quotas.learn(caller, id, counts.isZero());
              return null;
            });
  }

  private Future<Token> token(Caller caller) {
    if (!caller.site().anonymousLikes()) {
      throw new Problem(403, "this space has anonymousLikes turned off");
    }
    quotas.chargeToken(caller);
    return tokens.anonymous(caller.space()).map(Token::new);
  }

  private Future<PageCounts> counts(Caller caller) {
    boolean withTotals = caller.asks("totals");
    List<String> ids =
        withTotals && !caller.query().has("id")
            ? List.of()
            : Reads.ids(caller.space(), caller.query());
    Future<String> user =
        caller.header("Authorization") == null ? succeededFuture() : tokens.user(caller);
    Future<Answer.Contents> contents =
        user.compose(asker -> courier.send(Reads.contents(caller.space(), ids, asker)));
    Future<Answer.Totals> totals = withTotals ? totals(caller) : succeededFuture();
    return contents.compose(
        read -> totals.map(sums -> new PageCounts(read.items(), sums, read.stale())));
  }

  private Future<Answer.Totals> totals(Caller caller) {
    return courier.send(Reads.totals(caller.space()));
  }

  private Future<? extends Answer> top(Caller caller) {
    if (!caller.site().publicRankings()) {
      throw new Problem(
          403, "this space's rankings need a key, unless it sets publicRankings: true");
    }
    Fields query =
        caller.query().dropEmpty(any -> true).refuseRepeats(Operation.TOP.fields()::contains);
    return rankings.call(courier, Operation.TOP, query);
  }

  private Future<?> live(Caller caller) {
    List<String> ids = Live.ids(caller.space(), caller.query());
    quotas.holdLiveIds(caller, ids.size());
    return live.subscribe(caller.routed(), caller.space(), ids, Audience.PUBLIC);
  }

  private Future<?> badge(Caller caller) {
    String show = requireNonNullElse(caller.query().filledText("show"), Counts.VIEWS);
    boolean ofSpace = show.startsWith(OF_SPACE);
    String measure = ofSpace ? show.substring(OF_SPACE.length()) : show;
    if (!Counts.PLAIN_MEASURES.contains(measure)) {
      caller.space().kind("show, unless it is views, visitors or likes,", measure);
    }
    String id = ofSpace ? Ids.SPACE : caller.content();
    String label =
        Ids.text(
            "label",
            requireNonNullElse(caller.query().filledText("label"), measure),
            MAX_LABEL_BYTES);
    boolean counting =
        caller.asks("count") && caller.site().badgeCounts() && !Mount.isHead(caller.routed());
    Future<?> viewed = counting ? badgeView(caller) : succeededFuture();
    return viewed
        .compose(done -> countsOf(caller, id))
        .onSuccess(
            counts ->
                caller
                    .response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, "image/svg+xml; charset=utf-8")
                    // Image proxies differ in which of these they obey.
                    .putHeader(
                        HttpHeaders.CACHE_CONTROL, "no-store, no-cache, max-age=0, must-revalidate")
                    .putHeader(HttpHeaders.EXPIRES, "0")
                    .putHeader("Content-Security-Policy", "default-src 'none'")
                    .putHeader("Cross-Origin-Resource-Policy", "cross-origin")
                    .end(Badge.svg(label, counts.get(measure))));
  }

  private Future<Counts> countsOf(Caller caller, String id) {
    return courier
        .send(counters -> counters.of(caller.space()).read(List.of(id), null))
        .map(reading -> reading.contents().get(0).counts());
  }
}
