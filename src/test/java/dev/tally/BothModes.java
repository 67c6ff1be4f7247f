package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The base of suites that run once on SQLite and once on Redis and MongoDB. */
@ParameterizedClass
@EnumSource(Mode.class)
abstract class BothModes {
  @Parameter Mode mode;
  TestTally tally;

  @BeforeEach
  final void start() {
    tally = TestTally.start(mode, settings());
  }

  @AfterEach
  final void stop() {
    if (tally != null) {
      tally.close();
    }
  }

  String settings() {
    return "{}";
  }

  /** JSON with single quotes, which read better in a Java string. */
  static JsonObject json(String text) {
    return new JsonObject(text.replace('\'', '"'));
  }

  JsonObject call(String method, String path, String body) {
    return tally.ok(method, path, json(body).encode());
  }

  JsonObject view(String content, String query) {
    return tally.ok("POST", "/v1/contents/" + content + "/views?" + query);
  }

  JsonObject like(String content, String userAndQuery) {
    return tally.ok("PUT", "/v1/contents/" + content + "/likes/" + userAndQuery);
  }

  JsonObject unlike(String content, String userAndQuery) {
    return tally.ok("DELETE", "/v1/contents/" + content + "/likes/" + userAndQuery);
  }

  List<JsonObject> items(String path) {
    return TestTally.objects(tally.get(path), "items");
  }

  JsonObject day(String path) {
    List<JsonObject> days = TestTally.objects(tally.get(path), "days");
    return days.get(days.size() - 1);
  }

  static void assertProblem(HttpResponse<String> response, int status, String detail) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    assertThat(new JsonObject(response.body()).getString("detail")).contains(detail);
  }
}
