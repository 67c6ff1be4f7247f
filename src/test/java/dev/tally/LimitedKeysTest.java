package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.tally.api.Operation;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test ends by showing that the other spaces are as they were. */
class LimitedKeysTest extends BothModes {
  private static final String PRIVATE = "confidential";
  private static final List<String> OTHERS = List.of("default", PRIVATE);
  private static final Set<String> STREAMS = Set.of("GET /v1/live?id=7&", "GET /v1/check?");

  private List<String> before;

  @Override
  String settings() {
    return json("{'spaces':{'posts':{}},'keys':[{'key':'limited','scope':'admin','spaces':['posts','later']}]}")
        .encode();
  }

  @BeforeEach
  void fill() {
    call("PUT", "/v1/spaces/" + PRIVATE, "{}");
    OTHERS.forEach(space -> like(PRIVATE, "ann?space=" + space));
    like("7", "ann?space=posts");
    before = others();
  }

  @AfterEach
  void theOthersAreUntouched() {
    assertThat(others()).isEqualTo(before);
  }

  private List<String> others() {
    return OTHERS.stream()
        .map(space -> tally.get("/v1/contents/" + PRIVATE + "?user=ann&space=" + space).encode())
        .toList();
  }

  private HttpResponse<String> limited(String route, String body) {
    List<String> parts = Splitter.on(' ').splitToList(route);
    return tally.send(parts.get(0), parts.get(1), body, "Authorization", "Bearer limited");
  }

  private static Stream<String> routes(Predicate<Operation> which) {
    return Stream.of(Operation.values())
        .filter(which)
        .map(
            each ->
                each.method()
                    + " "
                    + each.path().replace("{user}", "ann").replaceAll("\\{\\w+}", PRIVATE)
                    + "?");
  }

  @Test
  void noRouteTakesAnotherSpaceWhetherOrNotItExists() {
    Stream.concat(routes(any -> true), STREAMS.stream())
        .forEach(
            route -> {
              for (String space : List.of("default", PRIVATE, "unknown")) {
                assertProblem(
                    limited(route + "space=" + space, null),
                    403,
                    "only these spaces: posts, later");
              }
            });
    routes(each -> !each.method().equals("GET"))
        .forEach(
            route ->
                assertProblem(
                    limited(route, "{\"space\":\"" + PRIVATE + "\"}"), 403, "only these"));
  }

  @Test
  void withNoSpaceNamedARouteRefusesOrKeepsToItsOwn() {
    routes(each -> !each.spansSpaces())
        .forEach(route -> assertProblem(limited(route, null), 403, "only these"));
    Stream.concat(routes(Operation::spansSpaces), Stream.of("GET /v1/export", "GET /v1/check"))
        .forEach(
            route -> {
              HttpResponse<String> answer = limited(route, null);
              assertThat(answer.statusCode())
                  .as(route)
                  .isIn(route.contains(PRIVATE) ? List.of(403) : List.of(200, 204));
              assertThat(answer.body()).as(route).doesNotContain(PRIVATE, "default");
            });

    assertThat(tally.get("/v1/totals?space=posts").getLong("likes")).as("erased").isZero();
    assertThat(new JsonObject(limited("GET /v1/check", null).body()).getLong("contents"))
        .isLessThan(2);
    assertProblem(limited("GET /metrics", null), 403, "limited to spaces");
    assertThat(new JsonObject(limited("GET /v1/key", null).body()))
        .isEqualTo(json("{'scope':'admin','spaces':['posts','later']}"));
  }

  @Test
  void itMakesRestoresAndDeletesItsOwnButSetsNoWebhooks() {
    assertThat(limited("PUT /v1/spaces/later", "{}").statusCode()).isEqualTo(200);
    assertProblem(limited("PUT /v1/spaces/later", "{\"webhooks\":null}"), 403, "webhooks");
    assertThat(limited("DELETE /v1/spaces/later", null).statusCode()).isEqualTo(204);

    String secret = "whsec_" + "A".repeat(32);
    call(
        "PUT",
        "/v1/spaces/later",
        "{'webhooks':[{'url':'http://127.0.0.1:1/','secret':'" + secret + "'}]}");
    String own = limited("GET /v1/export", null).body();
    assertThat(own).contains("later").doesNotContain(secret);
    assertProblem(
        limited("POST /v1/restore", tally.send("GET", "/v1/export", null).body()),
        403,
        "only these");
    try (TestTally copy = TestTally.start(mode, settings())) {
      copy.ok("PUT", "/v1/contents/1/likes/bo");
      copy.ok("POST", "/v1/restore", own, "Authorization", "Bearer limited");
      assertThat(copy.get("/v1/totals?space=posts").getLong("likes")).isEqualTo(1);
    }
  }
}
