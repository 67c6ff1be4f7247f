package dev.tally.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.tally.TallyClient;
import dev.tally.TallyEvent;
import dev.tally.TallyVerticle;
import dev.tally.async.Sequence;
import dev.tally.testing.Mode;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Views a second, one to a call, from a sibling verticle and from wrk over HTTP, against one Tally;
 * then the client's other events. Arguments: {@code embedded} or {@code servers}, and how many
 * calls are in flight.
 */
public final class BusBenchmark {
  private static final int CONTENTS = 10_000;
  private static final int USERS = 1_000_000;
  private static final int SECONDS = 4;
  private static final int WARM_UPS = 1, ROUNDS = 3;
  private static final String KEY = "benchmark";

  private static final String WRK_SCRIPT =
      """
      wrk.headers["Authorization"] = "Bearer %s"
      init = function() math.randomseed(os.time()) end
      request = function()
        return wrk.format("POST", "/v1/contents/" .. math.random(%d) .. "/views?user=" .. math.random(%d))
      end
      """
          .formatted(KEY, CONTENTS, USERS);

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setPreferNativeTransport(true));
  private final int inFlight;

  private BusBenchmark(int inFlight) {
    this.inFlight = inFlight;
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("tally-bench");
    BusBenchmark benchmark = new BusBenchmark(Integer.parseInt(arguments[1]));
    try {
      benchmark.run(Mode.valueOf(arguments[0].toUpperCase(Locale.ROOT)), folder);
    } finally {
      benchmark.vertx.close().await();
      MoreFiles.deleteRecursively(folder);
    }
  }

  private void run(Mode mode, Path folder) throws Exception {
    TallyVerticle verticle = new TallyVerticle();
    JsonObject config =
        mode.config(folder.resolve("data"))
            .put("port", 0)
            .put("apiKey", KEY)
            .mergeIn(new JsonObject(Measures.SETTINGS.replace('\'', '"')));
    String deployment =
        vertx.deployVerticle(verticle, new DeploymentOptions().setConfig(config)).await();
    Path script = Files.writeString(folder.resolve("views.lua"), WRK_SCRIPT);
    TallyClient tally = TallyClient.create(vertx);
    Map<String, Callable<Double>> ways = new LinkedHashMap<>();
    ways.put("HTTP", () -> overHttp(script, verticle.port()));
    ways.put("TallyClient", () -> fromSibling(tally::view));
    ways.put(
        "plain messages",
        () ->
            fromSibling(
                (content, user) ->
                    vertx
                        .eventBus()
                        .request("tally.view", JsonObject.of("content", content, "user", user))));
    ways.put("counters", () -> fromSibling((content, user) -> tally.add(content, "shares", 1)));
    ways.put("likes", () -> fromSibling(tally::like));
    ways.put(
        "votes",
        () ->
            fromSibling(
                (content, user) -> tally.count(TallyEvent.like(content, user).withKind("up"))));
    Map<String, List<Double>> rates = new LinkedHashMap<>();
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      for (var way : ways.entrySet()) {
        double rate = way.getValue().call();
        tally.flush().await();
        if (round >= 0) {
          rates.computeIfAbsent(way.getKey(), name -> new ArrayList<>()).add(rate);
        }
      }
    }
    vertx.undeploy(deployment).await();
    rates.forEach(
        (name, each) ->
            System.out.printf(
                Locale.ROOT,
                "%-15s %,9.0f a second, %.2f times views over HTTP; rounds %s%n",
                name,
                median(each),
                median(each) / median(rates.get("HTTP")),
                each.stream().map(Math::round).toList()));
  }

  private double overHttp(Path script, int port) throws IOException {
    Process wrk =
        new ProcessBuilder(
                "wrk",
                "-t1",
                "-c" + inFlight,
                "-d" + SECONDS,
                "-s",
                script.toString(),
                "http://127.0.0.1:" + port)
            .redirectErrorStream(true)
            .start();
    String report = new String(wrk.getInputStream().readAllBytes(), UTF_8);
    Matcher rate = Pattern.compile("Requests/sec: +([0-9.]+)").matcher(report);
    if (report.contains("Non-2xx") || !rate.find()) {
      throw new IllegalStateException(report);
    }
    return Double.parseDouble(rate.group(1));
  }

  private double fromSibling(BiFunction<String, String, Future<?>> view) {
    AtomicLong answered = new AtomicLong();
    long began = System.nanoTime();
    long end = began + SECONDS * 1_000_000_000L;
    vertx
        .deployVerticle(
            context ->
                Future.all(
                    Stream.generate(
                            () ->
                                Sequence.repeat(
                                    () ->
                                        view.apply(any(CONTENTS), any(USERS))
                                            .map(
                                                answer ->
                                                    answered.incrementAndGet() > 0
                                                        && System.nanoTime() < end)))
                        .limit(inFlight)
                        .toList()))
        .compose(vertx::undeploy)
        .await();
    return answered.get() * 1e9 / (System.nanoTime() - began);
  }

  private static String any(int count) {
    return Integer.toString(1 + ThreadLocalRandom.current().nextInt(count));
  }

  private static double median(List<Double> rates) {
    return rates.stream().sorted().toList().get(rates.size() / 2);
  }
}
