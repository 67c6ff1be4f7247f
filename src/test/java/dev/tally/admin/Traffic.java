package dev.tally.admin;

import static dev.tally.testing.TestTally.escape;

import dev.tally.testing.TestClock;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded use of every feature that leaves something in the store, and the queries that show it. */
final class Traffic {
  static final String SETTINGS =
      """
      {"spaces": {"default": {"kinds": ["like", "🎉"], "origins": ["https://blog.example"]},
                  "pages": {"ids": "url", "cooldown": "once", "timezone": "Asia/Seoul"}}}
      """;

  private static final String SITE = "https://blog.example";
  private static final List<String> SPACES = List.of("default", "pages");
  private static final List<String> CONTENTS =
      List.of(
          "/a", "/a b", "/ab", "/$x.y", "/글", "/😀", "/\uFFEE", "/\"q\\", "/merged", "/deleted");

  private Traffic() {}

  /** Gives whether it changed anything. */
  static boolean likeAnonymously(TestTally tally, String token) {
    return tally
        .ok("PUT", "/public/like?id=/a", null, "Origin", SITE, "Authorization", "Bearer " + token)
        .getBoolean("changed");
  }

  static String anonymousToken(TestTally tally) {
    return tally.ok("POST", "/public/token", null, "Origin", SITE).getString("token");
  }

  static void fill(TestTally tally, long seed) {
    Random random = new Random(seed);
    for (String space : SPACES) {
      String in = "?space=" + space;
      tally.events(space, events(random, space));
      tally.ok("PUT", "/v1/contents/%2Fa/tags" + in, "{\"tags\":[\"board\",\"글\"]}");
      tally.ok("PUT", "/v1/contents/%2Fa/baseline" + in, "{\"views\":1200,\"likes\":37}");
      tally.ok("PUT", "/v1/contents/%2Fab/baseline" + in, "{\"likes\":1,\"total\":true}");
      String dated = "{\"views\":5,\"visitors\":3,\"likes\":2,\"date\":\"2026-12-30\"}";
      tally.ok("PUT", "/v1/contents/%2Fmerged/baseline" + in, dated);
      tally.ok("PUT", "/v1/baseline" + in, dated);
      tally.ok("PUT", "/v1/baseline" + in, "{\"views\":99}");
      tally.ok("POST", "/v1/contents/%2Fmerged/merge" + in, "{\"into\":\"/a\"}");
      tally.ok("DELETE", "/v1/contents/%2Fdeleted" + in);
      tally.ok("DELETE", "/v1/users/u3" + in);
      tally.ok("POST", "/v1/imports/log" + in, "{\"lines\":7,\"digest\":\"d\",\"events\":[]}");
      tally.events(space, events(random, space).subList(0, 20));
    }
  }

  private static List<JsonObject> events(Random random, String space) {
    List<JsonObject> events = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      JsonObject event =
          JsonObject.of(
              "type", List.of("view", "view", "like", "like", "unlike").get(random.nextInt(5)),
              "content", CONTENTS.get(random.nextInt(CONTENTS.size())),
              "user", "u" + random.nextInt(12));
      if (random.nextBoolean()) {
        event.put("at", TestClock.START.minusSeconds(random.nextInt(5 * 86_400)).toString());
      }
      if (space.equals("default") && !event.getString("type").equals("view") && i % 3 == 0) {
        event.put("kind", "🎉");
      }
      events.add(event);
    }
    return events;
  }

  /** One like of each of this many contents, whose ids are long enough to fill sockets. */
  static List<JsonObject> likes(int count, int idBytes) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> JsonObject.of("type", "like", "content", i + "x".repeat(idBytes), "user", "u"))
        .toList();
  }

  static Map<String, Object> answers(TestTally tally) {
    Map<String, Object> answers = new LinkedHashMap<>();
    List<String> paths = new ArrayList<>();
    for (String content : CONTENTS) {
      String path = "/v1/contents/" + escape(content);
      paths.addAll(List.of(path + "?user=u1&", path + "/likes?limit=3&", path + "/days?"));
    }
    paths.addAll(
        List.of(
            "/v1/users/u1/likes?",
            "/v1/users/u3/likes?",
            "/v1/top?by=likes&",
            "/v1/top?by=views&period=7d&",
            "/v1/top?by=views&tag=board&",
            "/v1/days?",
            "/v1/totals?",
            "/v1/imports/log?"));
    for (String space : SPACES) {
      paths.forEach(path -> answers.put(path + space, tally.get(path + "space=" + space)));
    }
    answers.put("kind", tally.get("/v1/top?by=" + escape("🎉")));
    return answers;
  }
}
