package dev.tally.browser;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.tally.api.Answer;
import dev.tally.api.Answers;
import dev.tally.api.CountRequests;
import dev.tally.api.Input;
import dev.tally.api.Operation;
import dev.tally.api.Writes;
import dev.tally.command.CounterClient;
import dev.tally.http.HttpServices;
import dev.tally.http.Routes;
import dev.tally.model.Choice;
import dev.tally.model.Counts;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.model.Subject;
import dev.tally.model.Viewer;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that need no key. Who the caller is comes from the connection and its token only. */
final class PublicRoutes {

  private static final int MAX_LABEL_BYTES = 64;
  private static final int MAX_CLAIM_BYTES = 1024;
  private static final String OF_SPACE = "site-";

  /** Camo, which GitHub and GitLab run, and whatever calls itself a proxy of images or mail. */
  private static final Pattern IMAGE_PROXY =
      Pattern.compile("(?i)\\bcamo\\b|(?:image|img|mail|media|asset)[ _-]?proxy");

  record Token(String token) {}

  /**
   * With the space's totals if asked, so that one request fills a page.
   *
   * @param weights by choice and kind, in the order of a row of stars; only in a space with choices
   */
  record PageCounts(
      List<Answer.Content> items,
      Answer.@Nullable Totals totals,
      @Nullable Map<String, Map<String, Integer>> weights,
      @Nullable Boolean stale) {}

  private final HttpServices http;
  private final CounterClient client;
  private final OriginPolicy origins;
  private final Quotas quotas;
  private final Tokens tokens;
  private final LiveCounts live;

  PublicRoutes(
      HttpServices http,
      CounterClient client,
      OriginPolicy origins,
      Quotas quotas,
      Tokens tokens,
      LiveCounts live) {
    this.http = http;
    this.client = client;
    this.origins = origins;
    this.quotas = quotas;
    this.tokens = tokens;
    this.live = live;
  }

  void mount(Router router) {
    router.route("/public/*").handler(origins::addHeaders);
    router
        .optionsWithRegex(
            "/public/(?:view|like|token|claim|counts|totals|top|trending|live|badge.svg)")
        .handler(origins::preflight);
    router.post("/public/view").handler(json(this::view));
    router.put("/public/like").handler(json(request -> wish(request, true)));
    router.delete("/public/like").handler(json(request -> wish(request, false)));
    router.post("/public/token").handler(json(this::token));
    router
        .post("/public/claim")
        .handler(BodyHandler.create(false).setBodyLimit(MAX_CLAIM_BYTES))
        .handler(admitted(this::claim))
        .failureHandler(this::refuseLongClaim);
    Routes.read(router, "/public/counts").handler(json(this::counts));
    Routes.read(router, "/public/totals").handler(json(this::totals));
    Routes.read(router, "/public/top").handler(json(request -> ranking(request, Operation.TOP)));
    Routes.read(router, "/public/trending")
        .handler(json(request -> ranking(request, Operation.TRENDING)));
    Routes.read(router, "/public/live").handler(admitted(this::live));
    Routes.read(router, "/public/badge.svg")
        .handler(admitted(this::badge))
        .failureHandler(Badge::sendMistake);
  }

  private Handler<RoutingContext> admitted(Function<PublicRequest, Future<?>> route) {
    return routed -> route.apply(origins.admit(routed, client)).onFailure(routed::fail);
  }

  private Handler<RoutingContext> json(Function<PublicRequest, Future<?>> route) {
    return admitted(
        request ->
            route
                .apply(request)
                .onSuccess(
                    answer ->
                        http.replies().json(request.response(), Audience.PUBLIC.json(answer))));
  }

  private Future<Answer.Viewed> view(PublicRequest request) {
    String id = request.input().content();
    if (request.names("unless", id)) {
      return CountRequests.counts(request.input(), Subject.content(id))
          .map(counts -> new Answer.Viewed(false, "duplicate", counts.views()));
    }
    String ip = request.address().getHostAddress();
    String agent =
        Ascii.truncate(
            requireNonNullElse(request.header("User-Agent"), ""), Input.MAX_AGENT_CHARS, "");
    Event view =
        isPrefetch(request)
            ? new Event.Crawl(id)
            : Event.view(id, null, ip, agent, Event.UNDATED, request.viewKey());
    Future<Void> allowed = succeededFuture();
    if (view instanceof Event.View) {
      quotas.chargeViewer(request, new Viewer.Anonymous(ip, agent));
      allowed = chargeIfNew(request, id);
    }
    return allowed.compose(charged -> Writes.view(request.input(), view));
  }

  /** An image proxy fetches for many readers and hides them, so its views have no viewer. */
  private Future<Answer.Viewed> badgeView(PublicRequest request) {
    if (!isImageProxy(request) || isPrefetch(request)) {
      return view(request);
    }
    Event view = new Event.View(request.input().content(), null, Event.UNDATED, null);
    return chargeIfNew(request, view.content())
        .compose(charged -> Writes.view(request.input(), view));
  }

  private static boolean isImageProxy(PublicRequest request) {
    String agent = request.header("User-Agent");
    return agent != null && IMAGE_PROXY.matcher(agent).find();
  }

  private static boolean isPrefetch(PublicRequest request) {
    return Stream.of("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz")
        .map(request::header)
        .anyMatch(purpose -> purpose != null && purpose.startsWith("pre"));
  }

  private Future<Answer.Liked> wish(PublicRequest request, boolean liked) {
    String id = request.input().content();
    String kind = request.input().kind();
    String newLiker = Tokens.newLiker(request);
    if (newLiker != null) {
      admitLiker(request, newLiker);
    }
    return tokens
        .user(request)
        .compose(user -> chargeIfNew(request, id).map(user))
        .map(user -> new Event.Wish(id, user, kind, liked, Event.UNDATED, null))
        .compose(wish -> Writes.wish(request.input(), wish));
  }

  /** An id that cannot be looked up is charged as new, so views go on while the store is away. */
  private Future<Void> chargeIfNew(PublicRequest request, String id) {
    if (quotas.knows(request, id)) {
      return succeededFuture();
    }
    return CountRequests.counts(request.input(), Subject.content(id))
        .otherwise(Counts.ZERO)
        .map(
            counts -> {
              quotas.learn(request, id, counts.isZero());
              return null;
            });
  }

  private Future<Token> token(PublicRequest request) {
    String name = requireNonNullElseGet(Tokens.newLiker(request), tokens::randomName);
    admitLiker(request, name);
    return tokens.signed(request.space(), name).map(Token::new);
  }

  /** Also in a space that has turned anonymous likes off, where earlier ones still stand. */
  private Future<Answer.Done> claim(PublicRequest request) {
    return tokens
        .loggedInUser(request)
        .compose(
            user ->
                tokens
                    .anonymousUser(request.space(), request.body().requiredText("token"), 400)
                    .compose(anonymous -> Writes.mergeUser(request.input(), anonymous, user)))
        .onSuccess(done -> http.replies().answer(request.response(), done));
  }

  private void refuseLongClaim(RoutingContext routed) {
    if (routed.statusCode() == 413) {
      http.replies()
          .refuse(
              routed.response(),
              new Problem(413, "the body must be at most " + MAX_CLAIM_BYTES + " bytes"));
    } else {
      routed.next();
    }
  }

  private void admitLiker(PublicRequest request, String name) {
    if (!request.site().anonymousLikes()) {
      throw new Problem(403, "this space has anonymousLikes turned off");
    }
    quotas.chargeToken(request, name);
  }

  private Future<PageCounts> counts(PublicRequest request) {
    boolean withTotals = request.asks("totals");
    List<String> ids = request.contents();
    Future<String> user =
        request.header("Authorization") == null ? succeededFuture() : tokens.user(request);
    Future<Answer.Contents> contents =
        user.compose(asker -> CountRequests.contents(request.input(), ids, asker));
    Future<Answer.Totals> totals = withTotals ? totals(request) : succeededFuture();
    return contents.compose(
        read ->
            totals.map(sums -> new PageCounts(read.items(), sums, weights(request), read.stale())));
  }

  private static @Nullable Map<String, Map<String, Integer>> weights(PublicRequest request) {
    return Answers.byName(request.space().choices(), Choice::name, PublicRoutes::lowestFirst);
  }

  private static Map<String, Integer> lowestFirst(Choice choice) {
    return ImmutableMap.<String, Integer>builder()
        .putAll(choice.weights())
        .orderEntriesByValue(Integer::compare)
        .buildOrThrow();
  }

  private Future<Answer.Totals> totals(PublicRequest request) {
    return CountRequests.totals(request.input());
  }

  private Future<? extends Answer> ranking(PublicRequest request, Operation operation) {
    if (!request.site().publicRankings()) {
      throw new Problem(
          403, "this space's rankings need a key, unless it sets publicRankings: true");
    }
    request.query().dropEmpty(any -> true).refuseRepeats(operation.fields()::contains);
    return operation.serve(request.input());
  }

  private Future<?> live(PublicRequest request) {
    Stream<String> totals =
        request.asks("totals") ? Stream.of(Subject.SPACE.storedId()) : Stream.empty();
    List<String> ids = Stream.concat(request.contents().stream(), totals).distinct().toList();
    quotas.holdLiveIds(request, ids.size());
    return live.subscribe(request.routed(), request.space(), ids, Audience.PUBLIC);
  }

  private Future<?> badge(PublicRequest request) {
    String show = requireNonNullElse(request.query().filledText("show"), Measure.VIEWS.label());
    boolean ofSpace = show.startsWith(OF_SPACE);
    String name = ofSpace ? show.substring(OF_SPACE.length()) : show;
    Measure measure = request.space().measure("show, unless it is views, visitors or likes,", name);
    Subject subject = ofSpace ? Subject.SPACE : Subject.content(request.input().content());
    String label =
        Ids.text(
            "label",
            requireNonNullElse(request.query().filledText("label"), name),
            MAX_LABEL_BYTES);
    boolean counting =
        request.asks("count") && request.site().badgeCounts() && !Routes.isHead(request.routed());
    Future<?> viewed = counting ? badgeView(request) : succeededFuture();
    return viewed
        .compose(done -> CountRequests.counts(request.input(), subject))
        .onSuccess(
            counts ->
                Badge.send(request.response(), label, request.space().valueOf(measure, counts)));
  }
}
