package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueriesTest extends BothModes {
  @Override
  String settings() {
    return json("{'spaces':{'photos':{'cooldown':'8h','kinds':['like','a.$b','🎉']},'blog':{'ids':'url','cooldown':0}}}")
        .encode();
  }

  private List<String> column(String path, String field) {
    return items(path).stream().map(item -> item.getValue(field).toString()).toList();
  }

  private void views(String content, int count, String at) {
    tally.events(
        "default",
        Collections.nCopies(count, JsonObject.of("type", "view", "content", content, "at", at)));
  }

  @Test
  void likersAreNewestFirstEvenWithinAMillisecond() {
    Stream.of("b", "c", "a").forEach(user -> like("77", user));
    like("77", "b");
    JsonObject expected =
        json(
            "{'items':[{'user':'a','at':'T'},{'user':'c','at':'T'},{'user':'b','at':'T'}],'next':null}"
                .replace("'T'", "'2027-01-02T09:00:00.000Z'"));
    assertThat(tally.get("/v1/contents/77/likes")).isEqualTo(expected);
    tally.flush();
    assertThat(tally.get("/v1/contents/77/likes")).isEqualTo(expected);
  }

  @Test
  void pagesNeitherSkipNorRepeatWhileLikesArriveAndAreFlushed() {
    IntStream.range(0, 30).forEach(content -> like("c" + content, "10"));
    List<String> seen = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonObject page = tally.get("/v1/users/10/likes?limit=7&cursor=" + cursor);
      TestTally.objects(page, "items").forEach(item -> seen.add(item.getString("id")));
      cursor = page.getString("next");
      like("new" + seen.size(), "10");
      if (seen.size() == 14) {
        tally.flush();
      }
    }
    assertThat(seen).isEqualTo(IntStream.range(0, 30).mapToObj(i -> "c" + (29 - i)).toList());
  }

  @Test
  void aListSeesPastManyUnflushedUnlikes() {
    for (String type : List.of("like", "unlike")) {
      tally.flush();
      int first = type.equals("like") ? 0 : 2;
      tally.events(
          "default",
          IntStream.range(first, 300)
              .mapToObj(user -> JsonObject.of("type", type, "content", "77", "user", user))
              .toList());
    }
    assertThat(column("/v1/contents/77/likes?limit=5", "user")).containsExactly("1", "0");
  }

  @Test
  void rankingsCoverPeriodsTagsPrefixesAndPages() {
    views("old", 9, "2026-11-01T00:00:00Z");
    views("month", 5, "2026-12-04T00:00:00Z");
    views("week", 2, "2026-12-27T00:00:00Z");
    Stream.of("week", "🎉", "\uffee", "w")
        .forEach(content -> views(content, 1, "2027-01-02T00:00:00Z"));
    Stream.of("old", "week", "unseen")
        .forEach(content -> call("PUT", "/v1/contents/" + content + "/tags", "{'tags':['board']}"));
    tally.flush();

    assertThat(column("/v1/top?by=views", "id"))
        .containsExactly("old", "month", "week", "w", "\uffee", "🎉");
    assertThat(column("/v1/top?by=views&period=30d", "count"))
        .containsExactly("5", "3", "1", "1", "1");
    assertThat(column("/v1/top?by=views&period=7d", "id"))
        .containsExactly("week", "w", "\uffee", "🎉");
    assertThat(column("/v1/top?by=views&period=today&offset=1&limit=2", "id"))
        .containsExactly("week", "\uffee");
    assertThat(column("/v1/top?by=views&from=2026-11-01&to=2026-12-04", "id"))
        .containsExactly("old", "month");
    assertThat(column("/v1/top?by=views&tag=board", "id")).containsExactly("old", "week");
    assertThat(column("/v1/top?by=views&tag=board&period=30d", "id")).containsExactly("week");
    assertThat(column("/v1/top?by=views&prefix=w", "id")).containsExactly("week", "w");
    assertThat(column("/v1/top?by=views&prefix=o&tag=board", "id")).containsExactly("old");
    assertThat(items("/v1/top?by=likes")).isEmpty();
  }

  @Test
  void aQuickSumTrailsByOneFlush() {
    view("77", "");
    tally.flush();
    assertThat(column("/v1/top?by=views&period=7d", "count")).containsExactly("1");
    view("77", "");
    tally.clock().advance(Duration.ofSeconds(2));
    await().until(() -> tally.metric("tally_flush_rows_count") == 2);
    assertThat(column("/v1/top?by=views&period=7d", "count")).containsExactly("2");
  }

  @Test
  void kindsCountIndependently() {
    String party = "space=photos&kind=" + TestTally.escape("🎉");
    assertThat(like("77", "10?" + party))
        .isEqualTo(json("{'liked':true,'changed':true,'likes':1}"));
    like("78", "10?" + party);
    like("78", "30?" + party);
    like("77", "30?space=photos&kind=a.%24b");
    tally.restart();
    assertThat(tally.get("/v1/contents/77?space=photos&user=10"))
        .isEqualTo(
            json(
                "{'id':'77','likes':0,'views':0,'visitors':0,'liked':false,'kinds':{'a.$b':{'count':1,'liked':false},'🎉':{'count':1,'liked':true}}}"));
    for (String period : List.of("all", "today", "7d")) {
      assertThat(
              column(
                  "/v1/top?space=photos&by=" + TestTally.escape("🎉") + "&period=" + period, "id"))
          .containsExactly("78", "77");
    }
    assertThat(column("/v1/users/10/likes?" + party, "id")).containsExactly("78", "77");
    assertThat(items("/v1/users/10/likes?space=photos")).isEmpty();
    assertThat(tally.get("/v1/contents/77").getLong("likes")).isZero();
  }

  @Test
  void everySpellingOfAPageIsOneCount() {
    Stream.of("https://www.blog.example/%EA%B8%80/?utm_source=x#top", "/글", "/글/index.html")
        .forEach(id -> view("-", "space=blog&id=" + TestTally.escape(id)));
    Stream.of("/posts/a", "/postscript").forEach(id -> view("-", "space=blog&id=" + id));
    tally.flush();
    assertThat(items("/v1/contents?space=blog&id=/%25EA%25B8%2580/"))
        .containsExactly(json("{'id':'/글','likes':0,'views':3,'visitors':0}"));
    assertThat(column("/v1/top?space=blog&by=views&prefix=/posts/", "id"))
        .containsExactly("/posts/a");
    view(TestTally.escape("/app/#/post/1"), "space=blog");
    tally.flush();
    assertThat(column("/v1/top?space=blog&by=views&prefix=/app/%23/", "id"))
        .containsExactly("/app#/post/1");
  }

  @Test
  void theIdRuleIsFixedOnceASpaceHoldsData() {
    view("a", "space=blog");
    tally.config().getJsonObject("spaces").getJsonObject("blog").put("ids", "exact");
    assertThatThrownBy(tally::restart).hasMessageContaining("spaces.blog.ids must stay url");
    tally.config().getJsonObject("spaces").getJsonObject("blog").put("ids", "url");
    tally.restart();
    assertThat(tally.get("/v1/totals?space=blog").getLong("views")).isOne();
  }

  @Test
  void changesMissNothingAcrossRestartsAndDeletes() {
    Stream.of("a", "b", "c").forEach(content -> view(content, ""));
    tally.flush();
    JsonObject first = tally.get("/v1/changes?limit=2");
    assertThat(TestTally.objects(first, "items"))
        .extracting(item -> item.getString("id"))
        .containsExactly("a", "b");

    like("a", "10");
    tally.ok("DELETE", "/v1/contents/b");
    tally.restart();

    JsonObject rest = tally.get("/v1/changes?cursor=" + first.getString("next"));
    assertThat(TestTally.objects(rest, "items"))
        .containsExactly(
            json("{'id':'c','likes':0,'views':1,'visitors':0}"),
            json("{'id':'a','likes':1,'views':1,'visitors':0}"),
            json("{'id':'b','likes':0,'views':0,'visitors':0}"));
    assertThat(tally.get("/v1/changes?cursor=" + rest.getString("next")))
        .isEqualTo(JsonObject.of("items", new JsonArray(), "next", rest.getString("next")));
  }

  @Test
  void likedStaysExactOnceReadsAreFiltered() {
    tally.events(
        "default",
        IntStream.range(0, 2500)
            .mapToObj(
                content -> JsonObject.of("type", "like", "content", 2 * content, "user", "10"))
            .toList());
    tally.restart();
    like("1", "10");
    for (int round = 0; round < 3; round++) {
      Set<Integer> odd = round == 0 ? Set.of(1) : round == 1 ? Set.of(1, 3) : Set.of(3, 5);
      for (List<Integer> ids : Lists.partition(IntStream.range(0, 5000).boxed().toList(), 200)) {
        JsonObject answer =
            tally.ok(
                "POST",
                "/v1/lookup",
                JsonObject.of("ids", new JsonArray(ids), "user", "10").encode());
        assertThat(
                TestTally.objects(answer, "items").stream().map(item -> item.getBoolean("liked")))
            .isEqualTo(ids.stream().map(id -> id % 2 == 0 || odd.contains(id)).toList());
      }
      like("3", "10");
      tally.flush();
      if (round == 1) {
        call("POST", "/v1/contents/1/merge", "{'into':'5'}");
      }
    }
  }

  @Test
  void spacesListTheirRules() {
    assertThat(items("/v1/spaces"))
        .hasSize(3)
        .contains(
            json(
                "{'name':'photos','cooldown':'8h','timezone':'UTC','kinds':['like','a.$b','🎉'],'ids':'exact','origins':[],'declared':true}"));
  }
}
