package dev.tally.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Baseline;
import dev.tally.Ranking;
import dev.tally.TallyClient;
import dev.tally.TallyEvent;
import dev.tally.api.Answer;
import dev.tally.model.Problem;
import dev.tally.testing.TestClock;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Every method of the client, against a fresh Tally with {@link #config} and a test's clock. */
final class Tour {
  private static final LocalDate TODAY = LocalDate.of(2027, 1, 2);

  private Tour() {}

  static JsonObject config(Path data) {
    return new JsonObject(
            "{\"http\":false,\"spaces\":{\"photos\":{\"kinds\":[\"like\",\"star\"]},\"posts\":{\"choices\":{\"vote\":{\"up\":1,\"down\":-1}},\"counters\":[\"shares\"]}}}")
        .put("data", data.toString());
  }

  static void take(TallyClient tally) {
    TallyClient photos = tally.space("photos");
    count(photos);
    read(photos);
    correct(photos);
    vote(tally.space("posts"));
    assertThat(tally.totals().await())
        .isEqualTo(new Answer.Totals(0, 0, 0, null, null, null, null, null));
    assertThat(tally.spaces().await().items())
        .extracting(Answer.Rules::name)
        .containsExactlyInAnyOrder("default", "photos", "posts");

    JsonObject rules = JsonObject.of("cooldown", "once", "jwtSecret", "s".repeat(32));
    assertThat(tally.putSpace("made", rules).await().hasJwtSecret()).isTrue();
    assertThat(tally.space("made").like("7", "ann").await().likes()).isEqualTo(1);
    assertThat(tally.putSpace("made", rules.putNull("jwtSecret")).await().hasJwtSecret()).isNull();
    tally.deleteSpace("made").await();
    assertFails(tally.space("made").totals(), 404, "space made is not declared");
    assertFails(tally.like("", "10"), 400, "content must be 1 to 1024 bytes");
    assertFails(tally.like("77", null), 400, "user is required");
    assertFails(tally.count(TallyEvent.like("77", "10").withKind("star")), 400, "kind must be");
    assertFails(tally.space("none").totals(), 404, "not declared");
    assertFails(tally.events(Collections.nCopies(10_001, TallyEvent.view("77"))), 413, "10000");
  }

  private static void count(TallyClient photos) {
    assertThat(photos.like("77", "10").await()).isEqualTo(new Answer.Liked(true, true, 1, null));
    assertThat(photos.unlike("77", "20").await())
        .isEqualTo(new Answer.Liked(false, false, 1, null));
    TallyEvent.Like star =
        TallyEvent.like("77", "20").withKind("star").withTime(Instant.ofEpochMilli(5));
    assertThat(photos.count(star).await().likes()).isEqualTo(1);
    assertThat(photos.view("77", "10").await()).isEqualTo(new Answer.Viewed(true, null, 1L));
    assertThat(photos.count(TallyEvent.view("77").byVisitor("192.0.2.1", "Googlebot/2.1")).await())
        .isEqualTo(new Answer.Viewed(false, "bot", 1L));
    TallyEvent.View keyed =
        TallyEvent.view("78").withKey("k").withTime(TestClock.START.minusSeconds(86_400));
    assertThat(
            photos
                .events(List.of(keyed, keyed, TallyEvent.like("77", "30"), TallyEvent.view("")))
                .await()
                .results())
        .containsExactly(
            new Answer.Result(true, null, null, null, null),
            new Answer.Result(false, "duplicate", null, null, null),
            new Answer.Result(null, null, true, null, null),
            new Answer.Result(null, null, null, null, "content must be 1 to 1024 bytes of UTF-8"));
    assertThat(photos.tags("77", List.of("board")).await().tags()).containsExactly("board");
    photos.flush().await();
  }

  private static void read(TallyClient photos) {
    assertThat(photos.content("77", "20").await())
        .isEqualTo(
            new Answer.Content(
                "77",
                2,
                1,
                1,
                false,
                Map.of("star", new Answer.Kind(1, true)),
                null,
                null,
                List.of("board"),
                null,
                null,
                null,
                null));
    assertThat(photos.lookup(List.of("78", "77"), null).await().items())
        .extracting(Answer.Content::likes)
        .containsExactly(0L, 2L);
    String next = photos.likers("77", null, 1, null).await().next();
    assertThat(photos.likers("77", null, 1, next).await().items())
        .extracting(Answer.Liker::user)
        .containsExactly("10");
    assertThat(photos.likes("20", "star", 9, null).await().items())
        .containsExactly(new Answer.LikedContent("77", "1970-01-01T00:00:00.005Z"));
    Ranking views = Ranking.of("views");
    assertThat(photos.top(views.over("7d"), 9, 1).await().items())
        .containsExactly(new Answer.Ranked("78", 1, null));
    for (Ranking only77 :
        List.of(views.withTag("board"), views.withPrefix("77"), views.over(TODAY, TODAY))) {
      assertThat(photos.top(only77, 9).await().items())
          .containsExactly(new Answer.Ranked("77", 1, null));
    }
    assertThat(photos.days("78", TODAY.minusDays(1), TODAY).await().days())
        .extracting(Answer.Day::views)
        .containsExactly(1L, 0L);
    assertThat(photos.days(null, null).await().days()).hasSize(30);
    Answer.Changes changes = photos.changes(9, null).await();
    assertThat(changes.items()).hasSize(2);
    assertThat(photos.changes(9, changes.next()).await().items()).isEmpty();
  }

  private static void vote(TallyClient posts) {
    posts.count(TallyEvent.like("7", "ann").withKind("up")).await();
    assertThat(posts.count(TallyEvent.like("7", "ann").withKind("down")).await().replaced())
        .isEqualTo("up");
    assertThat(posts.content("7", "ann").await().choices())
        .containsEntry("vote", new Answer.Votes(1, -1, "down"));
    assertThat(posts.content("7", "bo").await().choices())
        .containsEntry("vote", new Answer.Votes(1, -1, ""));
    assertThat(posts.content("7").await().choices())
        .containsEntry("vote", new Answer.Votes(1, -1, null));
    assertThat(posts.add("7", "shares", 3).await().count()).isEqualTo(3);
    posts
        .events(
            List.of(
                TallyEvent.add("7", "shares", -1),
                TallyEvent.describe("7").withTags(List.of("lee")),
                TallyEvent.view("7")))
        .await();
    assertThat(posts.describe(TallyEvent.describe("7").withTitle("Hello")).await().counters())
        .containsEntry("shares", 2L);
    posts.mergeUser("ann", "cy").await();
    assertThat(posts.lookup(List.of("7"), null, 3, "down").await().items().get(0).recent())
        .extracting(Answer.Liker::user)
        .containsExactly("cy");
    assertThat(posts.user("cy", null).await().items())
        .extracting(Answer.GivenLike::kind)
        .containsExactly("down");
    posts.baseline("7", Baseline.of(Map.of()).withCounters(Map.of("shares", -5L))).await();

    assertThat(posts.trending("lee", null, 9, 0).await().items())
        .extracting(Answer.Hot::title)
        .containsExactly("Hello");
    assertThat(posts.topTags("views", "l", 9, 0).await().items())
        .containsExactly(new Answer.RankedTag("lee", 1));
    assertThat(posts.search("hELL", 9).await().items())
        .extracting(Answer.Content::id)
        .containsExactly("7");
    assertThat(posts.newLikes(9, null).await().items())
        .extracting(Answer.NewLike::user)
        .containsExactly("cy");
    assertThat(posts.hours("7").await()).isEqualTo(posts.hours().await());
    assertThat(posts.tagTotals("lee").await().counters()).containsEntry("shares", -3L);
    assertThat(posts.tagDays("lee", TODAY, TODAY).await().days())
        .extracting(Answer.Day::views)
        .containsExactly(1L);
  }

  private static void correct(TallyClient photos) {
    Answer.Content carried =
        photos.baseline("78", Baseline.of(Map.of("views", 10L, "star", 3L)).asTotal()).await();
    assertThat(List.of(carried.views(), carried.kinds().get("star").count()))
        .containsExactly(10L, 3L);
    assertThat(photos.baseline(Baseline.of(Map.of("views", 100L)).on(TODAY)).await().views())
        .isEqualTo(111);
    assertThat(photos.merge("78", "77").await().views()).isEqualTo(11);
    photos.erase("10").await();
    assertThat(photos.content("77").await().likes()).isEqualTo(1);
    photos.delete("77").await();
    assertThat(photos.totals().await().views()).isEqualTo(100);

    Answer.Progress reached = new Answer.Progress(1, "digest");
    for (boolean first : List.of(true, false)) {
      assertThat(
              photos.importEvents("a", 0, reached, List.of(TallyEvent.view("1"))).await().applied())
          .isEqualTo(first);
    }
    photos.importBaselines("b", 0, reached, Map.of("1", Baseline.of(Map.of("views", 5L)))).await();
    assertThat(photos.progress("b").await()).isEqualTo(reached);
    assertThat(photos.content("1").await().views()).isEqualTo(6);
  }

  static void assertFails(Future<?> call, int status, String detail) {
    assertThatThrownBy(call::await)
        .hasMessageContaining(detail)
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.status()).isEqualTo(status));
  }
}
