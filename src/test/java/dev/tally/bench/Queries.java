package dev.tally.bench;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.testing.Mode;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists, rankings and feeds on a million contents, 30 days and five million likes, beside a tenth
 * of that. One content has a fifth of the likes, and one user likes a tenth of the contents. A
 * writer sends the larger a thousand events a second meanwhile. Argument: embedded or servers.
 */
public final class Queries {
  private static final int CONTENTS = Integer.getInteger("contents", 1_000_000);
  private static final int ROUNDS = 400;
  private static final long DAY_MILLIS = 86_400_000;
  private static final String SETTINGS = "{'spaces':{'default':{'kinds':['like','star']}}}";

  private final Rig rig;
  private final int contents;
  private final Random random = new Random(1);
  private final long now = System.currentTimeMillis();

  private Queries(Rig rig, int contents) {
    this.rig = rig;
    this.contents = contents;
  }

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    try (Rig smallRig = Rig.tally(mode, SETTINGS);
        Rig largeRig = Rig.tally(mode, SETTINGS)) {
      Map<String, Supplier<String>> small = new Queries(smallRig, CONTENTS / 10).load();
      Map<String, Supplier<String>> large = new Queries(largeRig, CONTENTS).load();
      System.out.println(mode + " loaded. Milliseconds at a tenth of the size, then at the whole.");
      ScheduledExecutorService writer =
          Executors.newSingleThreadScheduledExecutor(
              new ThreadFactoryBuilder().setDaemon(true).build());
      Future<?> writing =
          writer.scheduleAtFixedRate(() -> write(largeRig), 0, 100, TimeUnit.MILLISECONDS);
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
      for (String query : small.keySet()) {
        System.out.printf(
            "%-24s %s | %s%n",
            query, time(smallRig, small.get(query)), time(largeRig, large.get(query)));
      }
      for (String once :
          List.of(
              "/v1/search?q=C98765",
              "/v1/top?by=views&period=30d&offset=950",
              "/v1/days?tag=board1")) {
        System.out.printf("%s: %.0f ms%n", once, millis(largeRig, "GET", once));
      }
      likesBesideASum(largeRig);
      Preconditions.checkState(!writing.isDone(), "the writer failed");
      writer.shutdownNow();
    }
  }

  private static void write(Rig rig) {
    Random random = ThreadLocalRandom.current();
    rig.events(
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    JsonObject.of(
                            "type",
                            i < 10 ? "like" : "view",
                            "content",
                            "c" + (int) Math.pow(CONTENTS, random.nextDouble()),
                            "user",
                            "live" + random.nextInt())
                        .encode()));
  }

  private Map<String, Supplier<String>> load() {
    rig.events(IntStream.range(0, contents).boxed().flatMap(this::eventsOf));
    for (List<Integer> some :
        Lists.partition(IntStream.range(0, contents / 5).boxed().toList(), 10_000)) {
      List<JsonObject> tagged =
          some.stream()
              .map(
                  i -> JsonObject.of("content", "c" + 5 * i, "tags", JsonArray.of("board" + i % 4)))
              .toList();
      rig.call(
          "POST",
          "/v1/imports/tags",
          JsonObject.of(
                  "from",
                  some.get(0),
                  "lines",
                  some.get(0) + some.size(),
                  "digest",
                  "-",
                  "baselines",
                  new JsonArray(tagged))
              .encode());
    }
    // Only likes that come without a time are in the feed.
    rig.events(
        IntStream.range(0, contents / 10)
            .mapToObj(
                i ->
                    JsonObject.of("type", "like", "content", anyContent(), "user", "new" + i)
                        .encode()));
    rig.flush();
    return queries();
  }

  /** Every content has views on two days and four likes; the popular ones have more of both. */
  private Stream<String> eventsOf(int rank) {
    String id = "c" + rank;
    List<String> events = new ArrayList<>();
    int firstDay = random.nextInt(30);
    for (int day = 0; day < Math.min(30, 2 + contents / 10 / (rank + 1)); day++) {
      events.addAll(
          Collections.nCopies(
              1 + random.nextInt(1 + 3000 / (rank + 1)),
              Rig.event("view", id, null, now - (firstDay + day) % 30 * DAY_MILLIS)));
    }
    long at = now - firstDay * DAY_MILLIS;
    for (int like = 0; like < 4; like++) {
      String event =
          Rig.event(
              "like", id, like == 0 && rank % 10 == 0 ? "fan" : "u" + random.nextInt(contents), at);
      events.add(like == 1 && rank % 10 == 1 ? event.replace("}", ",\"kind\":\"star\"}") : event);
    }
    events.add(Rig.event("like", "viral", "u" + rank, at));
    return events.stream();
  }

  private Map<String, Supplier<String>> queries() {
    Map<String, Supplier<String>> queries = new LinkedHashMap<>();
    queries.put("likers, first page", () -> "/v1/contents/viral/likes");
    queries.put("likers, deep page", deep("/v1/contents/viral/likes", contents / 2));
    queries.put("likers, any content", () -> "/v1/contents/" + anyContent() + "/likes");
    queries.put("user's likes, deep page", deep("/v1/users/fan/likes", contents / 20));
    queries.put(
        "user's likes, any user", () -> "/v1/users/u" + random.nextInt(contents) + "/likes");
    queries.put("changes, deep page", deep("/v1/changes", contents / 10));
    queries.put("a content's days", () -> "/v1/contents/" + anyContent() + "/days");
    queries.put(
        "feed of 50 with liked",
        () ->
            Stream.generate(this::anyContent)
                .limit(50)
                .collect(Collectors.joining("&id=", "/v1/contents?user=fan&id=", "")));
    queries.put("trending", () -> "/v1/trending");
    queries.put("trending tag", () -> "/v1/trending?tag=board1");
    queries.put("a tag's totals", () -> "/v1/totals?tag=board" + random.nextInt(4));
    queries.put("tags", () -> "/v1/tags?by=likes&prefix=board");
    queries.put("hours", () -> "/v1/contents/" + anyContent() + "/hours");
    queries.put("new likes, deep page", deep("/v1/likes", contents / 10));
    for (String top :
        List.of(
            "views&period=24h",
            "views",
            "likes",
            "star",
            "views&period=today",
            "star&period=today",
            "views&period=7d",
            "views&period=30d",
            "likes&period=30d",
            "views&tag=board1",
            "views&tag=board1&period=30d",
            "views&prefix=c1",
            "views&prefix=c1&period=30d")) {
      queries.put(
          "top " + top.replace("&period=", " ").replaceAll("&(\\w+)=\\w+", " $1"),
          () -> "/v1/top?by=" + top);
    }
    return queries;
  }

  private String anyContent() {
    return "c" + random.nextInt(contents);
  }

  /** Any page among so many items. */
  private Supplier<String> deep(String list, int items) {
    List<String> cursors = new ArrayList<>(List.of(""));
    while (cursors.size() < items / 1000) {
      cursors.add(
          rig.call("GET", list + "?limit=1000&cursor=" + cursors.get(cursors.size() - 1), "")
              .getString("next"));
    }
    return () -> list + "?cursor=" + cursors.get(random.nextInt(cursors.size()));
  }

  private static String time(Rig rig, Supplier<String> path) {
    double first = millis(rig, "GET", path.get());
    // The first half warms the compiler up.
    double[] times =
        IntStream.range(0, 2 * ROUNDS)
            .mapToDouble(round -> millis(rig, "GET", path.get()))
            .toArray();
    Arrays.sort(times, ROUNDS, times.length);
    return "first %7.1f p50 %4.1f p99 %4.1f"
        .formatted(first, times[ROUNDS + ROUNDS / 2], times[ROUNDS + ROUNDS * 99 / 100]);
  }

  private static void likesBesideASum(Rig rig) {
    CompletableFuture<Double> sum =
        CompletableFuture.supplyAsync(
            () ->
                millis(
                    rig,
                    "GET",
                    "/v1/top?by=views&from=" + LocalDate.now(ZoneOffset.UTC).minusDays(400)));
    double[] times =
        IntStream.iterate(0, i -> i == 0 || !sum.isDone(), i -> i + 1)
            .mapToDouble(i -> millis(rig, "PUT", "/v1/contents/viral/likes/new" + i))
            .sorted()
            .toArray();
    System.out.printf(
        "%d likes beside a sum of %.0f ms: p50 %.1f p99 %.1f%n",
        times.length, sum.join(), times[times.length / 2], times[times.length * 99 / 100]);
  }

  private static double millis(Rig rig, String method, String path) {
    long began = System.nanoTime();
    rig.call(method, path, "");
    return (System.nanoTime() - began) / 1e6;
  }
}
