package dev.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RefusalsTest extends BothModes {
  @Override
  String settings() {
    return json("{'keys':[{'key':'reader','scope':'read'},{'key':'writer','scope':'write'}]}")
        .encode();
  }

  @Test
  void badInputNamesItsFieldAndChangesNothing() {
    String table =
        """
        PUT /v1/contents/77/likes/10?kind=star | | 400 | kind must be one of this space's kinds: like
        PUT /v1/contents/77/likes/10?at=soon | | 400 | at must be RFC 3339
        PUT /v1/contents/77/likes/10?at=2027-01-02T09:01:01Z | | 400 | at most a minute ahead
        PUT /v1/contents/77/likes/10?at=-5 | | 400 | at must be from 1970
        PUT /v1/contents/77/likes/ | | 400 | user must be 1 to 256 bytes
        PUT /v1/contents/%FF/likes/10 | | 400 | id must be percent-encoded UTF-8
        PUT /v1/contents/a%0Ab/likes/10 | | 400 | id must not hold control characters
        PUT /v1/contents/LONG/likes/10 | | 400 | id must be 1 to 1024 bytes
        PUT /v1/contents/77/likes/10?space=nope | | 404 | space nope is not declared
        POST /v1/contents/77/views | {"user":1.5} | 400 | user must be text or an integer
        POST /v1/contents/77/views | {"user":"\\ud800"} | 400 | user must be valid Unicode
        POST /v1/contents/77/views | {"usr":"10"} | 400 | usr is not a field here
        POST /v1/contents/77/views | {"user": | 400 | not valid JSON
        POST /v1/contents/77/views | [] | 400 | the body must be a JSON object
        POST /v1/contents/77/views | {}{} | 400 | nothing after it
        POST /v1/events | {"events":[[[[[[[]]]]]]]} | 400 | deeper than 5
        POST /v1/events | {} | 400 | events is required
        POST /v1/events | {"events":[MANY]} | 413 | events must hold at most 10000
        POST /v1/lookup | {"ids":[SOME]} | 400 | at most 200 ids
        GET /v1/contents | | 400 | id
        GET /v1/contents/77/likes?limit=1001 | | 400 | limit must be a whole number from 1 to 1000
        GET /v1/contents/77/likes?cursor=abc | | 400 | cursor
        GET /v1/top?by=visitors | | 400 | by
        GET /v1/top?period=year | | 400 | period must be all, today, 24h, 7d or 30d
        GET /v1/top?offset=1001 | | 400 | offset
        GET /v1/days?from=2027-02-30 | | 400 | from must be a date
        GET /v1/days?from=2000-01-01 | | 400 | at most 3660 days
        PUT /v1/contents/77/tags | {"tags":[SOME]} | 400 | tags must be at most 16
        PUT /v1/contents/77/baseline | {"views":-1} | 400 | views must be a whole number
        PUT /v1/contents/77/baseline | {"views":1,"date":"2027-01-03"} | 400 | date must not be after today
        POST /v1/contents/77/merge | {"into":77} | 400 | into must be another content
        GET /v1/contents/77/views | | 405 | POST
        GET /v1/contents/a/b/c | | 404 | no such route
        GET /v1/contents?id=HUGE | | 414 | at most 16384 bytes""";
    for (String line : table.lines().toList()) {
      List<String> cells = Splitter.on('|').trimResults().splitToList(line);
      List<String> request =
          Splitter.on(' ')
              .splitToList(
                  cells
                      .get(0)
                      .replace("LONG", "x".repeat(1025))
                      .replace("HUGE", "x".repeat(17_000)));
      String body =
          cells
              .get(1)
              .replace("MANY", "{},".repeat(10_000) + "{}")
              .replace("SOME", "1,".repeat(200) + "1");
      assertProblem(
          tally.send(request.get(0), request.get(1), body),
          Integer.parseInt(cells.get(2)),
          cells.get(3));
    }
    tally.flush();
    assertThat(items("/v1/changes")).isEmpty();
  }

  @Test
  void aBodyThatIsTooLargeIsRefusedBeforeItIsSent() throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(tally.url()).getPort())) {
      String request =
          "POST /v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer writer\r\nContent-Length: 16777217\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void eachKeyDoesOnlyWhatItsScopeAllows() {
    assertThat(as("reader", "GET", "/v1/totals").statusCode()).isEqualTo(200);
    assertProblem(as("reader", "POST", "/v1/contents/77/views"), 403, "scope write");
    assertThat(as("writer", "POST", "/v1/contents/77/views").statusCode()).isEqualTo(200);
    assertThat(as("writer", "GET", "/metrics").body()).contains("tally_oldest_unflushed_seconds");
    assertProblem(as("writer", "DELETE", "/v1/contents/77"), 403, "scope admin");
    for (String wrong : List.of("", "write", "writerr", "Writer")) {
      assertProblem(as(wrong, "GET", "/v1/totals"), 401, "Authorization");
      assertProblem(as(wrong, "GET", "/metrics"), 401, "Authorization");
    }
    assertThat(as("", "GET", "/health/ready").statusCode()).isEqualTo(200);
  }

  @Test
  void mangledRequestsAreAnsweredAndNeverCrash() {
    Random random = new Random(1);
    String body =
        "{\"events\":[{\"type\":\"like\",\"content\":\"a\\u00e9\",\"user\":10,\"at\":1.7e9,\"key\":\"k\"},{\"type\":\"view\",\"content\":7,\"at\":\"2026-01-01T00:00:00Z\"}]}";
    List<String> routes = List.of("top", "changes", "days", "contents/77/likes");
    List<String> queries =
        List.of(
            "by=views&from=2026-12-01&to=2027-01-01&prefix=%EA%B8%80&tag=a&limit=5&offset=2",
            "limit=5&cursor=bDE6MQ",
            "from=2026-12-01&to=2027-01-01",
            "kind=like&limit=5&cursor=bDE6MQ");
    for (int round = 0; round < 300; round++) {
      assertThat(
              tally
                  .send("POST", "/v1/events", mangle(body, "{}[]\",:\\-e09é\0", random))
                  .statusCode())
          .isIn(200, 400);
      int route = random.nextInt(routes.size());
      String mangled =
          mangle(queries.get(route), "&=+-9F.:", random).replaceAll("%(?![0-9A-F]{2})", "%25");
      assertThat(tally.send("GET", "/v1/" + routes.get(route) + "?" + mangled, null).statusCode())
          .isIn(200, 400);
    }
  }

  private static String mangle(String text, String alphabet, Random random) {
    StringBuilder mangled = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(mangled.length());
      mangled.replace(
          at,
          at + random.nextInt(3),
          String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())))
              .repeat(random.nextInt(3)));
    }
    return mangled.toString();
  }

  private HttpResponse<String> as(String key, String method, String path) {
    return tally.send(method, path, null, "Authorization", ("Bearer " + key).strip());
  }
}
