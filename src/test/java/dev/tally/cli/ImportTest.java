package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.Ports;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Mode.class)
class ImportTest {
  private static final String SETTINGS =
      """
      {"cooldown": "0", "spaces": {
        "blog": {"ids": "url", "timezone": "Asia/Seoul", "kinds": ["like", "bookmark"]},
        "forum": {"ids": "url", "params": ["t"]}, "slow": {"cooldown": "30m"}}}""";
  private static final String FIREFOX =
      "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/140";

  @Parameter Mode mode;
  @TempDir Path folder;
  private TestTally tally;

  @BeforeEach
  void start() {
    tally = TestTally.start(mode, SETTINGS);
  }

  @AfterEach
  void stop() {
    if (tally != null) {
      tally.close();
    }
  }

  @Test
  void countsOfIdsThatDifferByAParameterWhichTheSpaceDropsAreSummed() throws IOException {
    Path file = write("path,views\n/topic?t=1&page=1,3\n/topic?t=1&page=2,4\n");

    Run.against(tally, "import", "counts", file, "--space", "forum").succeeds();

    assertThat(tally.get("/v1/contents/-?space=forum&id=/topic?t=1").getLong("views")).isEqualTo(7);
  }

  @Test
  void goodRowsGoInAndBadOnesAreReportedByNumber() throws IOException {
    tally.ok("DELETE", "/v1/contents/77/likes/gone");
    Path file =
        write(
            """
            userId,movieId,rating,timestamp
            10,77,4.5,1700000000
            20,77,3,yesterday
            30,77,5,
            gone,77,5,1700000000
            40,%s,1,1700000000
            """
                .formatted("x".repeat(1025)));

    Run run = run("likes", file).succeeds("2 applied, 1 repeated, 2 skipped");

    assertThat(run.err()).contains("line 3: not a time", "line 6: content must be 1 to 1024 bytes");
    assertThat(TestTally.objects(tally.get("/v1/contents/77/likes"), "items"))
        .map(like -> like.getString("user") + " " + like.getString("at"))
        .containsExactly("10 2023-11-14T22:13:20.000Z", "30 1970-01-01T00:00:00.000Z");
  }

  @Test
  void theSameLogChangesNothingWeeksLaterEvenRenamedAndGzipped() throws IOException {
    String log = line("/a", 1) + line("/a", 2) + line("/a.css", 3);
    run("views", write(log)).succeeds("2 applied", "1 skipped: not a page");
    tally.clock().advance(Duration.ofDays(30));
    tally.flush();
    tally.restart();

    run("views", gzip(log)).succeeds("0 applied, 2 repeated");
    assertThat(views("/a")).isEqualTo(2);

    run("views", gzip(log), "--label", "second server").succeeds("2 applied");
    assertThat(views("/a")).isEqualTo(4);
  }

  @Test
  void aGrowingLogAppliesEachLineOnceAndADifferentOneIsNotMistakenForIt() throws IOException {
    String third = line("/a", 3);
    int cut = third.indexOf(" \"-\"");
    String early = line("/a", 1) + line("/a", 2) + third.substring(0, cut);
    Path file = write(early);
    run("views", file).succeeds("2 applied", "unfinished");
    Files.writeString(file, third.substring(cut) + line("/a", 4), APPEND);
    run("views", file).succeeds("2 applied, 2 repeated");
    run("views", write(early)).succeeds("0 applied");
    assertThat(views("/a")).isEqualTo(4);

    Path other = write(line("/a", 1) + line("/b", 2));
    run("views", other).stopsWith("would count twice", "--label");
    run("views", other, "--label", "other").succeeds("2 applied");
    assertThat(List.of(views("/a"), views("/b"))).containsExactly(5L, 1L);
  }

  @Test
  void aLogThatWasEditedOrCutStopsAndItsNewLinesCanBeTaken() throws IOException {
    run("views", write(line("/a", 1) + line("/a", 2) + line("/a", 3))).succeeds();
    run("views", write(line("/a", 2) + line("/a", 3))).stopsWith("would count twice");
    Path edited = write(line("/a", 1) + line("/a", 3) + line("/a", 4));

    List<String> flags = run("views", edited).stopsWith("would count twice");
    run("views", edited, flags.toArray(String[]::new)).succeeds("1 applied");
    run("views", write(line("/a", 5))).succeeds("1 applied");

    assertThat(views("/a")).isEqualTo(5);
  }

  @Test
  void aLogIsKnownAgainWhenItsAgentsAreReadOtherwise() throws IOException {
    String log = line("/a", 1) + line("/a", 2);
    run("views", write(log.replace(FIREFOX, "Mozilla/5.0 (X11; Linux)"))).succeeds("2 applied");

    run("views", write(log)).stopsWith("would count twice");
    assertThat(views("/a")).isEqualTo(2);
  }

  @Test
  void aLogIsKnownAgainWithOtherAddressesButAnotherServersIsNew() throws IOException {
    String log = line("/a", 1) + line("/a", 2);
    run("views", write(log.replace("203.0.113.9", "127.0.0.1"))).succeeds("2 applied", "a proxy");
    run("views", write(log)).stopsWith("would count twice");
    run("views", write(log), "--where", "host=a.example").stopsWith("no field of the file");

    String first = line("/b", 1) + line("/b", 2);
    String second = first.replace(".9 ", ".8 ").replace("/140", "/141");
    run("views", write(first)).succeeds("2 applied");
    run("views", write(second)).succeeds("2 applied");
    run("views", write(second.substring(second.indexOf('\n') + 1))).stopsWith("would count twice");
  }

  @Test
  void aLogThatIsReadAgainByAnotherColumnOfAddressesStops() throws IOException {
    Path file =
        write("time,path,status,edge,peer\n2026-01-31 10:00,/a,200,198.51.100.1,203.0.113.9\n");
    run("views", file, "--columns", "ip=edge").succeeds("1 applied");
    run("views", file, "--columns", "ip=peer").stopsWith("would count twice");
    assertThat(views("/a")).isEqualTo(1);
  }

  @Test
  void sinceSkipsNoDeletionOfAnEarlierLike() throws IOException {
    String header = "user,post,created_at,deleted_at\n";
    String standing = "bob,7,2026-01-01,\ncy,7,2026-01-01,\n";
    run("likes", write(header + "ann,7,2026-01-01,\n" + standing)).succeeds("3 applied");
    // Bob and Cy liked twice on that day, and their second likes stand.
    String deleted = "ann,7,2026-01-01,2026-01-20\nbob,7,2026-01-01,2026-01-01\n";
    Path later =
        write(header + deleted + standing + "cy,7,2026-01-01,2026-01-01\ndee,7,2026-01-02,\n");
    run("likes", later, "--since", "2026-01-10").succeeds("before --since");

    assertThat(TestTally.objects(tally.get("/v1/contents/7/likes"), "items"))
        .map(like -> like.getString("user"))
        .containsExactlyInAnyOrder("bob", "cy");
  }

  @Test
  void viewsInAnyOrderCountOnceAndAnOlderFileSaysWhatItMayHaveLost() throws IOException {
    String header = "user,path,time\n";
    String row = "u,/a,2026-01-31 %s:00\n";
    Path newestFirst = write(header + row.formatted(18) + row.formatted(12));
    run("views", newestFirst, "--space=slow").succeeds("2 applied");
    run("views", newestFirst, "--space=slow").succeeds("0 applied");
    Path longer = write(header + row.formatted(20) + row.formatted(18) + row.formatted(12));
    run("views", longer, "--space=slow").succeeds("1 applied, 2 repeated");
    Run older = run("views", write(header + row.formatted(10)), "--space=slow");
    older.failsWith("may have too few");
    assertThat(older.out()).contains("1 skipped: a later view");
  }

  @Test
  void anOlderFileThatSharesNoViewersDayLosesNothing() throws IOException {
    String header = "user,path,time\n";
    run("views", write(header + "u,/a,2026-03-02T18:00:00Z\n"), "--space=slow").succeeds();
    String older =
        "u,/a,2026-03-01T10:00:00Z\nu,/a,2026-03-01T10:20:00Z\nu,/a,2026-03-01T10:40:00Z\nv,/a,2026-03-02T09:00:00Z\n";

    run("views", write(header + older), "--space=slow")
        .succeeds("3 applied, 1 repeated, 0 skipped");
  }

  @Test
  void underACooldownUntilIsOfferedOnlyAtMidnight() throws IOException {
    Path file =
        write(
            "user,path,time\nu,/a,2026-03-01T08:00:00Z\nu,/a,2026-03-02T08:00:00Z\nu,/a,2026-03-02T18:00:00Z\n");
    run("views", file, "--space=slow", "--since=2026-03-02").succeeds("2 applied");
    run("views", file, "--space=slow").stopsWith("--until 2026-03-02T00:00:00Z");

    run("views", file, "--space=slow", "--label=b", "--since=2026-03-02T12:00:00Z").succeeds();
    Run stop = run("views", file, "--space=slow", "--label=b");
    stop.stopsWith("into an empty space");
    assertThat(stop.err()).doesNotContain("--until");
  }

  @Test
  void theLinesThatSinceLeftOutCanBeTakenLater() throws IOException {
    Path file = write(line("/a", 1) + line("/a", 2) + line("/a", 3));
    run("views", file, "--since", "2026-01-31T01:00:02Z").succeeds("2 applied");
    List<String> flags = run("views", file).stopsWith("--until");
    run("views", file, flags.toArray(String[]::new)).succeeds("1 applied");
    assertThat(views("/a")).isEqualTo(3);
  }

  @Test
  void theRowsThatWhereChoseDoNotCountAgainWithTheRest() throws IOException {
    Path file =
        write(
            IntStream.range(1, 10)
                .mapToObj(i -> line(i == 5 ? "/b" : "/a", i))
                .collect(Collectors.joining()));
    run("views", file, "--where", "content=/b").succeeds("1 applied");

    run("views", file).stopsWith("another --where");
    run("views", file, "--where", "content=/b").succeeds("1 repeated");
    run("views", file, "--where", "content!=/b", "--label", "rest").succeeds("8 applied");

    assertThat(List.of(views("/a"), views("/b"))).containsExactly(8L, 1L);
  }

  @Test
  void numbersThatWouldBeMisreadStopOrAreExplained() throws IOException {
    run("views", write("path,date,count\n/a,2026-01-01,40\n")).stopsWith("import counts");
    run("likes", write("user,post,count\nu,p,0\nv,p,1\n")).stopsWith("import counts");
    run("views", write(line("/a", 1)), "--where", "user!=ann").stopsWith("which the file lacks");
    run("counts", write("date,path,total_views\n2026-01-02,/a,110\n2026-01-01,/a,100\n"))
        .stopsWith("running total");
    run("counts", write("path,views\n/a,1\n"), "--label", "feb").succeeds("replaces");
  }

  @Test
  void aCrawlerIsOneOnEveryRun() throws IOException {
    Path file = write(line("/a", 1) + line("/a", 2).replace(FIREFOX, "Googlebot/2.1"));
    run("views", file, "--dry-run").succeeds("1 to send", "1 skipped: a crawler");
    run("views", file).succeeds("1 applied", "1 skipped: a crawler");
    run("views", file).succeeds("1 repeated, 1 skipped", "1 skipped: a crawler");
  }

  @Test
  void aLikeThatIsDeletedBetweenTwoExportsIsTakenBack() throws IOException {
    String table = "user,post,created_at,deleted_at\nann,7,2026-01-01,%s\nbob,7,2026-01-02,\n";
    run("likes", write(table.formatted(""))).succeeds("2 applied", "heeded: \"deleted_at\"");
    run("likes", write(table.formatted("2026-01-03"))).succeeds("1 applied");

    assertThat(TestTally.objects(tally.get("/v1/contents/7/likes"), "items"))
        .map(like -> like.getString("user"))
        .containsExactly("bob");
  }

  @Test
  void viewsWithoutATimeAddToTheTotalButNotToToday() throws IOException {
    run("views", write("path\n/a\n/a\n")).succeeds("2 applied", "1970-01-01");

    assertThat(views("/a")).isEqualTo(2);
    assertThat(TestTally.objects(tally.get("/v1/contents/-/days?id=/a"), "days"))
        .isNotEmpty()
        .allMatch(day -> day.getLong("views") == 0);
  }

  @Test
  void aPeriodsDaysAndItsTotalDoNotAddUp() throws IOException {
    run("counts", write("path,date,views\n/a,2026-01-30,4\n/a,2026-01-31,6\n")).succeeds();
    run("counts", write("path,views,likes\n/a,,3\n/b,5,\n")).succeeds();
    Path totals = write("path,views\n/a,12\n");

    List<String> flags = run("counts", totals).stopsWith("would add to them");
    run("counts", totals, flags.toArray(String[]::new)).succeeds();
    run("counts", write("path,date,views\n/b,2026-01-30,5\n")).stopsWith("would add to them");

    assertThat(List.of(views("/a"), views("/b"))).containsExactly(12L, 5L);
  }

  @Test
  void anImportThatBrokeOffResumes() throws IOException {
    StringBuilder table = new StringBuilder("user,content\n");
    for (int i = 0; i < 35_000; i++) {
      table.append("u").append(i).append(",77\n");
    }
    Path whole = gzip(table.toString());
    byte[] bytes = Files.readAllBytes(whole);
    Path cut = Files.write(folder.resolve("cut.gz"), Arrays.copyOf(bytes, bytes.length * 9 / 10));

    run("views", cut).stopsWith("cannot be read past line");
    assertThat(views("77")).isBetween(10_000L, 30_000L);
    run("views", whole).succeeds("repeated: imported before");
    assertThat(views("77")).isEqualTo(35_000);
  }

  @Test
  void totalsAreSetOnceAndLiveViewsAddToThem() throws IOException {
    Path file = write("id,views\n77,100\n");
    tally.ok("POST", "/v1/contents/77/views");
    run("counts", file, "--total").succeeds("1 applied");
    tally.ok("POST", "/v1/contents/77/views");
    run("counts", file, "--total").succeeds("0 applied");
    assertThat(views("77")).isEqualTo(101);

    run("counts", file).succeeds("1 applied");
    assertThat(views("77")).isEqualTo(102);
  }

  @Test
  void countsAreSummedByPageAndByTheSpacesDays() throws IOException {
    Path file =
        write(
            """
            url;date;views;bookmarks;tags
            https://blog.example/a/;2026-01-31;1.200;2;news
            /a/index.html;2026-01-30T20:00:00Z;30;;
            /a;01.02.2026;4;1;java
            """);
    run("counts", file, "--space", "blog").succeeds();

    JsonObject page = tally.get("/v1/contents/-?space=blog&id=/a");
    assertThat(page.getLong("views")).isEqualTo(1234);
    assertThat(page.getJsonObject("kinds").getJsonObject("bookmark").getLong("count")).isEqualTo(3);
    assertThat(page.getJsonArray("tags")).containsExactlyInAnyOrder("news", "java");
    JsonObject days =
        tally.get("/v1/contents/-/days?space=blog&id=/a&from=2026-01-30&to=2026-02-01");
    assertThat(TestTally.objects(days, "days"))
        .map(day -> day.getLong("views"))
        .containsExactly(0L, 1230L, 4L);
  }

  @Test
  void aFailureNamesItsCauseAndLikeADryRunChangesNothing() throws IOException {
    Path good = write("path\n/a\n");
    run("views", good, "--dry-run").succeeds("\"content\":\"/a\"", "Nothing was changed");
    run("views", write("post_id,item_id\n1,2\n")).stopsWith("--columns content=post_id");
    run("views", write("path,time\n/a,soon\n")).stopsWith("holds no times");
    run("views", folder.resolve("missing.csv")).failsWith("missing.csv", "No such file");
    run("views", good, "--space", "nowhere").failsWith("space nowhere is not declared");
    run("likes", good, "--kind", "love").failsWith("--kind", "[like]");
    Run.of("import", "views", good, "--url", tally.url(), "--key", "wrong").failsWith("--key");
    Run.of("import", "views", good, "--url", "localhost", "--key", "k").failsWith("--url");
    Run.of("import", "views", good, "--url", "http://127.0.0.1:" + Ports.free(), "--key", "k")
        .failsWith("no answer from");
    Run.of("import").failsWith("--help");
    assertThat(tally.get("/v1/totals").getLong("views")).isZero();
  }

  private static String line(String path, int second) {
    return "203.0.113.9 - - [31/Jan/2026:10:00:0%d +0900] \"GET %s HTTP/1.1\" 200 512 \"-\" \"%s\"\n"
        .formatted(second, path, FIREFOX);
  }

  private Run run(String subject, Path file, String... flags) {
    Object[] words = Arrays.copyOf(new Object[] {"import", subject, file}, 3 + flags.length);
    System.arraycopy(flags, 0, words, 3, flags.length);
    return Run.against(tally, words);
  }

  private long views(String id) {
    return tally.get("/v1/contents/-?id=" + id).getLong("views");
  }

  private Path write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "table", ""), text);
  }

  private Path gzip(String text) throws IOException {
    Path file = Files.createTempFile(folder, "packed", "");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }
}
