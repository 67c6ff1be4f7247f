package dev.tally.bench;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import io.vertx.ext.mongo.UpdateOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisAPI;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * What sites usually build, behind Tally's routes. Arguments: design, port, Redis URL, MongoDB URL.
 *
 * <ul>
 *   <li>empty: a constant answer, the ceiling of HTTP.
 *   <li>mongo: one update or lookup per request, with the likers in a map in the content.
 *   <li>redis: likes in sorted sets and nowhere else; views pass a cooldown key, gather in Redis,
 *       and reach MongoDB in one update per content after two seconds.
 * </ul>
 */
public final class UsualDesigns extends VerticleBase {
  private static final UpdateOptions UPSERT = new UpdateOptions().setUpsert(true);

  private final List<String> arguments;
  private final Map<String, Long> timers = new HashMap<>();
  private MongoClient mongo;
  private RedisAPI redis;
  private int updatesInFlight;

  private UsualDesigns(List<String> arguments) {
    this.arguments = arguments;
  }

  public static void main(String[] arguments) {
    Vertx.vertx(new VertxOptions().setPreferNativeTransport(true))
        .deployVerticle(new UsualDesigns(List.of(arguments)))
        .await();
  }

  @Override
  public Future<?> start() {
    int port = Integer.parseInt(arguments.get(1));
    if (arguments.get(0).equals("empty")) {
      return vertx
          .createHttpServer()
          .requestHandler(request -> json(request.response(), "{\"counted\":true}"))
          .listen(port, "127.0.0.1");
    }
    boolean inRedis = arguments.get(0).equals("redis");
    Router router = Router.router(vertx);
    router
        .post("/v1/contents/:id/views")
        .handler(answer(inRedis ? this::redisView : this::mongoView));
    router
        .put("/v1/contents/:id/likes/:user")
        .handler(answer(inRedis ? this::redisLike : this::mongoLike));
    router.get("/v1/contents/:id").handler(answer(inRedis ? this::redisRead : this::mongoRead));
    router.post("/v1/flush").handler(this::drain);
    mongo = MongoClient.create(vertx, JsonObject.of("connection_string", arguments.get(3)));
    return Redis.createClient(
            vertx,
            new RedisOptions().setConnectionString(arguments.get(2)).setMaxWaitingHandlers(1 << 20))
        .connect()
        .onSuccess(pipelined -> redis = RedisAPI.api(pipelined))
        .compose(
            connected -> vertx.createHttpServer().requestHandler(router).listen(port, "127.0.0.1"));
  }

  private static Handler<RoutingContext> answer(BiFunction<String, String, Future<String>> work) {
    return routed ->
        work.apply(routed.pathParam("id"), routed.request().getParam("user"))
            .onComplete(body -> json(routed.response(), body), routed::fail);
  }

  private static void json(HttpServerResponse response, String body) {
    response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json").end(body);
  }

  private static long number(Response reply) {
    return reply == null ? 0 : reply.toDouble().longValue();
  }

  private Future<?> addViews(String id, long views) {
    return mongo.updateCollectionWithOptions(
        "contents",
        JsonObject.of("_id", id),
        JsonObject.of("$inc", JsonObject.of("views", views)),
        UPSERT);
  }

  private Future<String> mongoView(String id, String user) {
    return addViews(id, 1).map("{\"counted\":true}");
  }

  private Future<String> mongoLike(String id, String user) {
    String liker = "like_users." + user;
    JsonObject update =
        JsonObject.of("$inc", JsonObject.of("likes", 1), "$set", JsonObject.of(liker, true));
    return mongo
        .updateCollectionWithOptions(
            "contents", JsonObject.of("_id", id, liker, JsonObject.of("$ne", true)), update, UPSERT)
        .map("{\"changed\":true}")
        .recover(
            failure ->
                failure.getMessage().contains("E11000")
                    ? succeededFuture("{\"changed\":false}")
                    : failedFuture(failure));
  }

  private Future<String> mongoRead(String id, String user) {
    return mongo
        .findOne(
            "contents",
            JsonObject.of("_id", id),
            JsonObject.of("likes", 1, "views", 1, "like_users." + user, 1))
        .map(found -> found == null ? "{}" : found.encode());
  }

  private Future<String> redisView(String id, String user) {
    return redis
        .set(List.of("seen:" + id + ":" + user, "1", "NX", "EX", "1800"))
        .compose(
            fresh -> {
              if (fresh == null) {
                return succeededFuture("{\"counted\":false}");
              }
              timers.computeIfAbsent(id, first -> vertx.setTimer(2000, timer -> writeBehind(id)));
              return redis.incr("views:" + id).map("{\"counted\":true}");
            });
  }

  private void writeBehind(String id) {
    vertx.cancelTimer(timers.remove(id));
    updatesInFlight++;
    redis
        .getdel("views:" + id)
        .compose(views -> addViews(id, number(views)))
        .onComplete(done -> updatesInFlight--);
  }

  private void drain(RoutingContext routed) {
    List.copyOf(timers.keySet()).forEach(this::writeBehind);
    vertx.setPeriodic(
        10,
        timer -> {
          if (updatesInFlight == 0 && vertx.cancelTimer(timer)) {
            routed.response().setStatusCode(204).end();
          }
        });
  }

  private Future<String> redisLike(String id, String user) {
    return redis
        .zscore("likers:" + id, user)
        .compose(
            since ->
                since != null
                    ? redis.zscore("likes", id)
                    : redis
                        .zadd(List.of("likers:" + id, "" + System.currentTimeMillis(), user))
                        .compose(added -> redis.zincrby("likes", "1", id)))
        .map(likes -> "{\"liked\":true,\"likes\":" + number(likes) + "}");
  }

  private Future<String> redisRead(String id, String user) {
    Future<Response> likes = redis.zscore("likes", id);
    Future<Response> liked = redis.zscore("likers:" + id, user);
    Future<JsonObject> stored =
        mongo.findOne("contents", JsonObject.of("_id", id), JsonObject.of("views", 1));
    return Future.all(likes, liked, stored)
        .map(
            all ->
                "{\"likes\":"
                    + number(likes.result())
                    + ",\"liked\":"
                    + (liked.result() != null)
                    + ",\"views\":"
                    + (stored.result() == null ? 0 : stored.result().getLong("views"))
                    + "}");
  }
}
