package dev.tally.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Sends what a browser on the blog would send, with no API key. */
record Visitor(TestTally tally, Map<String, String> headers, String body) {
  static final String BLOG = "https://blog.example";
  static final String AGENT =
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0"
          + " Safari/537.36";

  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Visitor(TestTally tally) {
    this(tally, Map.of("Origin", BLOG, "User-Agent", AGENT));
  }

  Visitor(TestTally tally, Map<String, String> headers) {
    this(tally, headers, "");
  }

  /** A Tally whose default space is open to the blog. This JVM is a proxy to it. */
  static TestTally start(Mode mode, String space) {
    JsonObject open = json("{'ids':'url','origins':['" + BLOG + "']}").mergeIn(json(space));
    JsonObject settings =
        json("{'spaces':{'closed':{},'other':{'origins':['https://other.example']}}}");
    settings.getJsonObject("spaces").put("default", open);
    return TestTally.start(mode, settings.encode());
  }

  /** JSON with single quotes, which read better in a Java string. */
  static JsonObject json(String text) {
    return new JsonObject(text.replace('\'', '"'));
  }

  /** A null value leaves the header out. */
  Visitor with(String header, String value) {
    Map<String, String> changed = new HashMap<>(headers);
    changed.compute(header, (name, old) -> value);
    return new Visitor(tally, changed, body);
  }

  Visitor sending(String body) {
    return new Visitor(tally, headers, body);
  }

  Visitor from(String address) {
    return with("X-Forwarded-For", address);
  }

  Visitor holding(String token) {
    return with("Authorization", "Bearer " + token);
  }

  Visitor withNewToken() {
    return holding(ok("POST", "/public/token").getString("token"));
  }

  HttpRequest request(String method, String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(tally.url() + path))
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return request.build();
  }

  HttpResponse<String> send(String method, String path) {
    return CLIENT.sendAsync(request(method, path), HttpResponse.BodyHandlers.ofString()).join();
  }

  JsonObject ok(String method, String path) {
    HttpResponse<String> response = send(method, path);
    assertThat(response.statusCode()).as("%s gave %s", path, response.body()).isEqualTo(200);
    return new JsonObject(response.body());
  }

  JsonObject view(String id) {
    return ok("POST", "/public/view?id=" + TestTally.escape(id));
  }

  JsonObject counts(String id) {
    return TestTally.objects(ok("GET", "/public/counts?id=" + TestTally.escape(id)), "items")
        .get(0);
  }

  HttpResponse<String> refused(String method, String path, int status, String detail) {
    HttpResponse<String> response = send(method, path);
    assertThat(response.statusCode()).as("%s gave %s", path, response.body()).isEqualTo(status);
    assertThat(header(response, "Content-Type")).isEqualTo("application/problem+json");
    assertThat(new JsonObject(response.body()).getString("detail")).contains(detail);
    return response;
  }

  static String header(HttpResponse<?> response, String name) {
    return response.headers().firstValue(name).orElse(null);
  }
}
