package dev.tally.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tally.TallyVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Tally in the test's own JVM, on a real store, called through real HTTP. */
public final class TestTally implements AutoCloseable {
  public static final String KEY = "test-key-0123456789abcdef";

  private static final Vertx VERTX = Vertx.vertx();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final TestClock clock;
  private final JsonObject config;
  private final Path folder;
  private TallyVerticle verticle;
  private String deployment;

  private TestTally(TestClock clock, JsonObject config, Path folder) {
    this.clock = clock;
    this.config = config;
    this.folder = folder;
    deploy();
  }

  public static TestTally start(Mode mode) {
    return start(mode, "{}");
  }

  /**
   * @param settings JSON in the shape of the settings file
   */
  public static TestTally start(Mode mode, String settings) {
    try {
      Path folder = Files.createTempDirectory("tally-test");
      JsonObject config =
          mode.config(folder).put("port", 0).put("apiKey", KEY).mergeIn(new JsonObject(settings));
      return new TestTally(new TestClock(), config, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A second node on the same Redis and MongoDB, with the same clock. */
  public TestTally anotherNode() {
    return new TestTally(clock, config, null);
  }

  /** Stops in order, which flushes, and starts again on the same store and another port. */
  public void restart() {
    undeploy();
    clock.stopTimers();
    deploy();
  }

  private void undeploy() {
    if (VERTX.deploymentIDs().contains(deployment)) {
      VERTX.undeploy(deployment).await();
    }
  }

  private void deploy() {
    // All nodes share one Vert.x, where an address can be served only once.
    verticle = new TallyVerticle(clock, clock, config.containsKey("address"));
    deployment =
        VERTX.deployVerticle(verticle, new DeploymentOptions().setConfig(config.copy())).await();
  }

  public TestClock clock() {
    return clock;
  }

  public Vertx vertx() {
    return VERTX;
  }

  /** The live settings; a change takes effect at the next restart. */
  public JsonObject config() {
    return config;
  }

  public String url() {
    return "http://127.0.0.1:" + verticle.port();
  }

  /**
   * @param headers names and values in turn; an Authorization among them replaces the admin key
   */
  public HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(Duration.ofMinutes(2))
            .header("Authorization", "Bearer " + KEY)
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The answer of a request that must succeed; empty for a 204. */
  public JsonObject ok(String method, String path, String body, String... headers) {
    HttpResponse<String> response = send(method, path, body, headers);
    assertThat(response.statusCode())
        .as("%s %s gave %s", method, path, response.body())
        .isIn(200, 204);
    return response.body().isEmpty() ? new JsonObject() : new JsonObject(response.body());
  }

  public JsonObject ok(String method, String path) {
    return ok(method, path, null);
  }

  public JsonObject get(String path) {
    return ok("GET", path);
  }

  public void flush() {
    ok("POST", "/v1/flush");
  }

  /** Sends the events in batches, and gives all their results. */
  public List<JsonObject> events(String space, List<JsonObject> events) {
    List<JsonObject> results = new ArrayList<>();
    for (List<JsonObject> batch : Lists.partition(events, 10_000)) {
      results.addAll(
          objects(
              ok(
                  "POST",
                  "/v1/events?space=" + space,
                  JsonObject.of("events", new JsonArray(batch)).encode()),
              "results"));
    }
    return results;
  }

  /** The value of a line of /metrics, such as {@code tally_flush_rows_sum}. */
  public double metric(String name) {
    return send("GET", "/metrics", null)
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findAny()
        .orElseThrow();
  }

  public static List<JsonObject> objects(JsonObject answer, String list) {
    return answer.getJsonArray(list).stream().map(JsonObject.class::cast).toList();
  }

  /** For a path segment or a query value. */
  public static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public void close() {
    undeploy();
    try {
      if (folder != null) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
