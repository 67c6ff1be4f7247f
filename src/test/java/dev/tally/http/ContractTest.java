package dev.tally.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.tally.api.Answer;
import dev.tally.api.Operation;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the routes and real answers to the OpenAPI file that the service itself serves. */
@Timeout(120)
class ContractTest {
  private static final String SITE = "https://blog.example";
  private static final String JWT_SECRET = "a-test-secret-of-32-characters-or-more";

  private static final String SETTINGS =
      """
      {"keys": [{"key": "read", "scope": "read"}, {"key": "write", "scope": "write"},
                {"key": "admin", "scope": "admin"}],
       "spaces": {"default": {"kinds": ["like", "bookmark"], "origins": ["%s"],
                              "choices": {"vote": {"up": 1, "down": -1}}, "counters": ["shares"],
                              "publicRankings": true, "jwtSecret": "%s"},
                  "plain": {}}}
      """
          .formatted(SITE, JWT_SECRET);

  /** Each line is an operation, its status, a target and perhaps a body. They run in order. */
  private static final String TOUR =
      """
      view 200 /v1/contents/77/views?user=10
      view 200 /v1/contents/77/views?user=10
      view 200 /v1/contents/77/views {"ip":"192.0.2.1","agent":"ExampleBot/1","key":"k"}
      like 200 /v1/contents/77/likes/10
      like 200 /v1/contents/77/likes/20?at=2020-01-02T09:00:00Z
      like 200 /v1/contents/-/likes/10?id=/a/b&kind=bookmark
      like 400 /v1/contents/77/likes/10?kind=undeclared
      unlike 200 /v1/contents/78/likes/10
      events 200 /v1/events {"events":[{"type":"view","content":"77","user":"10"},\
      {"type":"like","content":"78","user":"10"},{"type":"like","content":"78"}]}
      tags 200 /v1/contents/77/tags {"tags":["free-board"]}
      like 200 /v1/contents/77/likes/10?kind=up
      like 200 /v1/contents/77/likes/10?kind=down
      add 200 /v1/contents/77/counters/shares
      add 200 /v1/contents/77/counters/shares {"by":-3,"key":"a"}
      add 422 /v1/contents/77/counters/shares {"by":3,"key":"a"}
      events 200 /v1/events {"events":[{"type":"like","content":"77","user":"10","kind":"up"},\
      {"type":"add","content":"78","counter":"shares","by":2},\
      {"type":"describe","content":"78","title":null,"tags":["a"],"hidden":false}]}
      describe 200 /v1/contents/77 {"title":"Hello"}
      describe 200 /v1/contents/79 {"title":"Draft","tags":["a"],"hidden":true}
      mergeUser 204 /v1/users/guest/merge {"into":"10"}
      flush 204 /v1/flush
      content 200 /v1/contents/77?user=20&recent=3&kind=up
      trending 200 /v1/trending?tag=free-board&prefix=7&limit=5&offset=0
      top 200 /v1/top?by=vote&period=24h
      topTags 200 /v1/tags?by=contents&prefix=free&limit=5&offset=0
      search 200 /v1/search?q=hello&limit=5
      newLikes 200 /v1/likes?limit=5
      contentHours 200 /v1/contents/77/hours
      hours 200 /v1/hours
      days 200 /v1/days?tag=free-board
      totals 200 /v1/totals?tag=free-board
      user 200 /v1/users/10
      content 200 /v1/contents/77?user=10
      content 200 /v1/contents/77?space=plain
      content 404 /v1/contents/77?space=undeclared
      contents 200 /v1/contents?id=77&id=never-seen
      lookup 200 /v1/lookup {"ids":["77","/a/b"],"user":"10","recent":2,"kind":"like"}
      likers 200 /v1/contents/77/likes?limit=1
      likers 200 /v1/contents/77/likes
      likes 200 /v1/users/10/likes
      top 200 /v1/top
      top 200 /v1/top?by=views&period=7d&tag=free-board&prefix=7&limit=5&offset=0
      contentDays 200 /v1/contents/77/days?from=2020-01-01&to=2020-01-03
      days 200 /v1/days
      totals 200 /v1/totals
      changes 200 /v1/changes
      key 200 /v1/key
      putSpace 200 /v1/spaces/made {"ids":"url","limits":{"liveIds":5},"webhooks":null}
      putSpace 409 /v1/spaces/plain {}
      spaces 200 /v1/spaces
      deleteSpace 204 /v1/spaces/made
      contentBaseline 200 /v1/contents/77/baseline {"views":1200,"kinds":{"bookmark":3}}
      contentBaseline 200 /v1/contents/77/baseline {"counters":{"shares":-1}}
      baseline 200 /v1/baseline {"visitors":9,"date":"2020-01-01","total":true}
      import 200 /v1/imports/a {"lines":1,"digest":"d","events":[{"type":"view","content":"1"}]}
      import 200 /v1/imports/b {"lines":1,"digest":"d","baselines":[{"content":"1","views":5}]}
      progress 200 /v1/imports/a
      merge 200 /v1/contents/78/merge {"into":"77"}
      erase 204 /v1/users/20
      delete 204 /v1/contents/1
      export 200 /v1/export
      check 200 /v1/check?space=default
      live 200 /v1/live?id=77
      publicView 200 /public/view?id=77
      publicView 403 /public/view?id=77&space=plain
      publicToken 200 /public/token
      publicLike 200 /public/like?id=77&kind=bookmark
      publicUnlike 200 /public/like?id=77&kind=bookmark
      publicClaim 204 /public/claim {"token":"ANONYMOUS_TOKEN"}
      publicClaim 400 /public/claim {"token":"anon.forged"}
      publicCounts 200 /public/counts?id=77&id=78&totals=1
      publicTotals 200 /public/totals
      publicTop 200 /public/top?by=views
      publicTrending 200 /public/trending?limit=5
      publicTrending 403 /public/trending?space=plain
      publicLive 200 /public/live?id=77
      badge 200 /public/badge.svg?id=77&show=likes&label=hearts&count=1
      script 200 /tally.js
      dashboard 200 /
      isLive 200 /health/live
      isReady 200 /health/ready
      metrics 200 /metrics
      contract 200 /openapi.yaml
      """;

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static TestTally tally;
  private static Contract contract;

  @BeforeAll
  static void start() throws IOException {
    tally = TestTally.start(Mode.EMBEDDED, SETTINGS);
    contract = new Contract(tally.send("GET", "/openapi.yaml", null).body());
  }

  @AfterAll
  static void stop() {
    tally.close();
  }

  @ParameterizedTest
  @EnumSource
  void everyOperationIsDescribedWithItsRouteScopeAndFields(Operation operation) {
    Contract.Entry entry = contract.operation(operation.label());
    assertThat(entry.method).isEqualTo(operation.method());
    assertThat(entry.path).isEqualTo(operation.path());
    assertThat(entry.scope()).isEqualTo(operation.scope().name().toLowerCase(Locale.ROOT));
    Set<String> described = entry.fields();
    if (described.remove("Idempotency-Key")) {
      described.add("key");
    }
    // A message on the bus may call the id by these names.
    Set<String> aliases = described.contains("id") ? Set.of("content", "ids") : Set.of();
    assertThat(described).isEqualTo(Sets.difference(operation.fields(), aliases));
  }

  /** Covers the fields that only an outage brings out, such as {@code stale}. */
  @Test
  void everyAnswerIsDescribedWithAllItsFields() {
    for (Class<?> answer : Answer.class.getDeclaredClasses()) {
      // The schema Tags is a request's body, and generated clients know it by that name.
      JsonNode schema =
          contract.schema(answer == Answer.Tags.class ? "TopTags" : answer.getSimpleName());
      List<String> fields =
          Stream.of(answer.getRecordComponents()).map(RecordComponent::getName).toList();
      assertThat(schema.path("properties").fieldNames())
          .toIterable()
          .as(answer.getSimpleName())
          .containsExactlyInAnyOrderElementsOf(fields);
    }
  }

  @Test
  void everyDescribedOperationAnswersAsDescribed() {
    String token = tally.ok("POST", "/public/token", null, "Origin", SITE).getString("token");
    Set<String> answered = new HashSet<>();
    for (String line : TOUR.replace("ANONYMOUS_TOKEN", token).lines().toList()) {
      String[] words = line.split(" ", 4);
      Contract.Entry entry = contract.operation(words[0]);
      String body = words.length > 3 ? words[3] : null;
      entry.checkRequest(words[2], body);
      String bearer = entry.takesJwt() ? jwt() : entry.takesToken() ? token : entry.scope();
      int status = call(entry, tally.url() + words[2], body, bearer);
      assertThat(status).as(line).isEqualTo(Integer.parseInt(words[1]));
      if (entry.method.equals("GET")) {
        assertThat(
                tally
                    .send("HEAD", words[2], null, "Authorization", "Bearer " + bearer)
                    .statusCode())
            .as("HEAD of %s", line)
            .isEqualTo(status);
      }
      if (status < 400) {
        answered.add(words[0]);
      }
    }
    restoreTheBackup();
    answered.add("restore");
    assertThat(answered).containsExactlyInAnyOrderElementsOf(contract.operationIds());
  }

  @Test
  void eachLineOfAUsersStreamIsAsDescribed() {
    tally.ok("PUT", "/v1/contents/a/likes/streamed?space=plain");
    contract.check(
        contract.schema("GivenLike"), tally.send("GET", "/v1/users/streamed", null).body());
  }

  @Test
  void aKeyBelowTheDescribedScopeIsRefusedAsDescribed() {
    List<String> keys = List.of("unknown", "read", "write", "admin");
    for (String id : contract.operationIds()) {
      Contract.Entry entry = contract.operation(id);
      for (int i = 0; i < keys.indexOf(entry.scope()); i++) {
        String url = tally.url() + entry.path.replaceAll("[{}]", "");
        assertThat(call(entry, url, null, keys.get(i)))
            .as("%s with the %s key", id, keys.get(i))
            .isEqualTo(i == 0 ? 401 : 403);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"items\":[]}",
        "{\"items\":[],\"next\":7}",
        "{\"items\":[{\"user\":\"1\",\"at\":\"yesterday\"}],\"next\":null}",
        "{\"items\":[{\"user\":\"1\",\"at\":\"2020-01-02T09:00:00Z\",\"ip\":\"x\"}],\"next\":null}"
      })
  void anAnswerThatStraysIsCaught(String body) {
    Contract.Entry likers = contract.operation("likers");
    assertThatThrownBy(() -> likers.checkAnswer(200, "application/json", body))
        .isInstanceOf(AssertionError.class);
  }

  private static String jwt() {
    PubSecKeyOptions key = new PubSecKeyOptions().setAlgorithm("HS256").setBuffer(JWT_SECRET);
    // The expiry is held to the real clock and to the test's, so it is in 2100.
    return JWTAuth.create(tally.vertx(), new JWTAuthOptions().addPubSecKey(key))
        .generateToken(JsonObject.of("sub", "30", "exp", 4_102_444_800L));
  }

  /** Only an empty store takes one, so it cannot be a line of the tour. */
  private static void restoreTheBackup() {
    Contract.Entry restore = contract.operation("restore");
    String backup = tally.send("GET", "/v1/export", null).body();
    restore.checkRequest(restore.path, backup);
    try (TestTally empty = TestTally.start(Mode.EMBEDDED, SETTINGS)) {
      assertThat(call(restore, empty.url() + restore.path, backup, "admin")).isEqualTo(200);
    }
    assertThat(call(restore, tally.url() + restore.path, backup, "admin")).isEqualTo(409);
  }

  /** Checks the answer, or an endless stream's first event, and gives its status. */
  private static int call(Contract.Entry entry, String url, String body, String bearer) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Origin", SITE)
            .method(
                entry.method,
                body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
    if (!bearer.isEmpty()) {
      request.header("Authorization", "Bearer " + bearer);
    }
    HttpResponse<Stream<String>> answer =
        CLIENT.sendAsync(request.build(), BodyHandlers.ofLines()).join();
    try (Stream<String> lines = answer.body()) {
      entry.checkAnswer(
          answer.statusCode(),
          answer.headers().firstValue("Content-Type").orElse(""),
          lines
              .limit(entry.isEventStream() ? 1 : Long.MAX_VALUE)
              .collect(Collectors.joining("\n")));
    }
    return answer.statusCode();
  }
}
