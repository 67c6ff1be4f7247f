package dev.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.tally.api.Operation;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No parameter is passed over in silence: each is used, refused, or plainly absent. */
class ParametersTest extends BothModes {
  @Test
  void everyRouteRefusesAnUnknownOrRepeatedParameter() {
    List<String> routes =
        new ArrayList<>(
            List.of("GET /v1/live", "GET /v1/export", "POST /v1/restore", "GET /v1/check"));
    for (Operation operation : Operation.values()) {
      routes.add(operation.method() + " " + operation.path().replaceAll("[{}]", ""));
    }
    for (String route : routes) {
      refused(route + "?colour=red | | colour is not a parameter here");
      refused(route + "?space=default&space=default | | space ");
    }
  }

  @Test
  void whatCouldBeReadInTwoWaysIsRefusedAndChangesNothing() {
    like("77", "bob");
    """
    DELETE /v1/users/bob?kind=bookmark | | kind is not a parameter here
    GET /v1/export?user=ann | | user is not a parameter here
    GET /v1/top?tag=a&tag=b | | tag must be given only once
    DELETE /v1/contents/-?id=77&id=78 | | id must be given only once
    DELETE /v1/contents/77?id=78 | | id is given twice
    DELETE /v1/contents/77?content=78 | | id and content
    DELETE /v1/contents/77/likes/bob?user=ann | | user is given twice
    POST /v1/contents/77/views?user=ann | {"user":"bob"} | user is given twice
    POST /v1/contents/-/views | {"id":"77"} | id is given twice
    POST /v1/contents/77/views | {"user":"ann","user":"bob"} | user must be given only once
    PUT /v1/contents/77/baseline | {"kinds":{"like":1,"like":2}} | like must be given only once
    GET /v1/contents?id=77&ids=78 | | id and ids
    DELETE /v1/users/bob?space= | | space must not be empty
    DELETE /v1/contents/77/likes/bob?kind= | | kind must be one of
    DELETE /v1/contents/-?id= | | id must be 1 to
    PUT /v1/contents/77/baseline?date= | {"views":5} | date must be a date
    PUT /v1/contents/77/baseline | {"views":5,"date":""} | date must be a date
    POST /v1/contents/77/views?key= | | key must be 1 to
    POST /v1/contents/77/views?at= | | at must be
    PUT /v1/contents/77/baseline?total= | {"views":5} | total must be
    PUT /v1/contents/77/baseline?views= | | views must be
    POST /v1/flush?space= | | space must not be empty
    GET /v1/contents/-?id= | | id is required"""
        .lines()
        .forEach(this::refused);
    assertProblem(
        tally.send("POST", "/v1/contents/77/views?key=a", null, "Idempotency-Key", "b"),
        400,
        "key is given twice");
    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':0,'visitors':0,'likes':1}"));
  }

  @Test
  void oneValueMayComeFromTwoPlaces() {
    String body = "{\"content\":77,\"user\":10,\"key\":\"k\"}";
    assertThat(tally.ok("POST", "/v1/contents/77/views?user=10", body, "Idempotency-Key", "k"))
        .isEqualTo(json("{'counted':true,'views':1}"));
  }

  @Test
  void aReadTakesAnEmptyValueAsAbsentAndIgnoresUnderscores() {
    like("77", "bob?_=1&_=2&&");
    tally.flush();
    for (String target :
        List.of(
            "/v1/contents/77?user=&space=",
            "/v1/contents/77/likes?kind=&limit=&cursor=",
            "/v1/top?by=&tag=&tag=&offset=&_cache=%FF",
            "/v1/days?from=&to",
            "/v1/check?space=")) {
      assertThat(tally.get(target)).isEqualTo(tally.get(target.replaceFirst("\\?.*", "")));
    }
    assertThat(call("POST", "/v1/lookup", "{'ids':[77],'user':''}"))
        .isEqualTo(tally.get("/v1/contents?id=77&id="));
  }

  @Test
  void anEmptyUserLeavesTheViewToTheAddress() {
    assertThat(view("77", "user=&ip=192.0.2.1&agent=").getBoolean("counted")).isTrue();
    JsonObject again = json("{'type':'view','content':77,'user':'','ip':'192.0.2.1'}");
    assertThat(tally.events("default", List.of(again)))
        .containsExactly(json("{'counted':false,'reason':'cooldown'}"));
    assertThat(view("77", "user=&ip=").getLong("views")).isEqualTo(2);
  }

  /** On one connection, where a body or an open stream would spoil the next answer. */
  @Test
  void headAnswersWithoutABodyOrAStream() throws IOException {
    List<String> targets = List.of("/v1/live?id=77", "/v1/export", "/v1/check", "/v1/totals");
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(tally.url()).getPort())) {
      socket.setSoTimeout(30_000);
      for (String target : targets) {
        String request =
            "HEAD %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n%s\r\n"
                .formatted(
                    target,
                    TestTally.KEY,
                    target.equals("/v1/totals") ? "Connection: close\r\n" : "");
        socket.getOutputStream().write(request.getBytes(UTF_8));
      }
      String answers = new String(socket.getInputStream().readAllBytes(), UTF_8);
      assertThat(Splitter.on("\r\n\r\n").omitEmptyStrings().split(answers))
          .hasSameSizeAs(targets)
          .allMatch(answer -> answer.startsWith("HTTP/1.1 200"));
    }
    assertThat(tally.send("HEAD", "/v1/contents/77/views", null).statusCode()).isEqualTo(405);
  }

  /** A request, its body and a part of the refusal, with bars between them. */
  private void refused(String line) {
    List<String> cells = Splitter.on('|').trimResults().splitToList(line);
    List<String> request = Splitter.on(' ').splitToList(cells.get(0));
    assertProblem(tally.send(request.get(0), request.get(1), cells.get(1)), 400, cells.get(2));
  }
}
