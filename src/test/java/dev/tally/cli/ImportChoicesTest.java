package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Votes, ratings and counters. In a table, @ stands for a content that no other test has. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ImportChoicesTest {
  private final TestTally tally =
      TestTally.start(
          Mode.EMBEDDED,
          """
          {"spaces":{"posts":{"counters":["shares","replies","hits"],"choices":{
            "vote":{"up":1,"down":-1},"mood":["love","sad"],
            "stars":{"star1":1,"star2":2,"star3":3,"star4":4,"star5":5}}}}}""");
  private Path file = Path.of("");
  private int content;

  @BeforeEach
  void anotherContent(@TempDir Path folder) {
    file = folder.resolve("table");
    content++;
  }

  @AfterAll
  void stop() {
    tally.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          vote  | user,post,score~1,@,1~2,@,-1~3,@,−1~4,@,+1~5,@,1.0      | 5 | 1  |
          vote  | user,post,value,time~1,@,-1,2026-01-02~1,@,1,2026-01-01 | 1 | -1 |
          vote  | user,post,score~1,@,1~1,@,-1                            | 1 | -1 |
          vote  | user,post,value,day~1,@,-1,2026-01-02~1,@,1,2026-01-02~2,@,-1,2026-01-01 | 2 | -2 |
          vote  | id,user,post,value,day~2,1,@,1,2026-01-02~3,1,@,-1,2026-01-02~1,2,@,-1,2026-01-01 | 2 | -2 |
          vote  | vote_id,user,post,vote,day~2,1,@,-1,2026-01-01~1,1,@,1,2026-01-01 | 1 | -1 |
          vote  | id,user,post,value~3,1,@,0~2,1,@,1~1,2,@,-1             | 1 | -1 |
          vote  | user,post,direction~1,@,UP~2,@,downvote~3,@,down        | 3 | -1 |
          vote  | user,post,vote_flag,vote_weight~1,@,f,1~2,@,f,1~3,@,t,1 | 3 | -1 |
          vote  | user,post,score,active~1,@,1,1~2,@,-1,0                 | 1 | 1  |
          vote  | user,post,score~1,@,(1)~2,@,1-                          | 2 | -2 |
          vote  | user,post,kind~1,@,down                                 | 1 | -1 |
          vote  | {"user":1,"post":"@","score":-1}                        | 1 | -1 |
          stars | user;post;rating~1;@;4,0~2;@;5                          | 2 | 9  |
          mood  | user,post,reaction~1,@,Love~2,@,sad                     | 2 | 2  |
          stars | user,post,rating~1,@,3.5~2,@,5  | 1 | 5 | line 2: no kind of stars has this name or weight (its weights are 1, 2, 3, 4, 5): "3.5"
          vote  | user,post,score~1,@,1~2,@,1~2,@,unlike | 1 | 1 |
          vote  | user,post,score~1,@,1~2,@,-1~2,@,0 | 1 | 1 |
          vote  | user,post,score~1,@,1~2,@,0      | 1 | 1 | line 3: no kind of vote
          vote  | user,post,vote_type~1,@,up~2,@,down~1,@,down | 2 | -2 |
          vote  | user,post,how~1,@,up~2,@,down~1,@,down | 2 | -2 |
          vote  | user,post,score~1,@,1~2,@,       | 1 | 1 | line 3: no score
          mood  | user,post,score~1,@,1~2,@,sad    | 1 | 1 | line 2: the kinds love, sad weigh the same
          vote  | user,post,kind,score~1,@,up,-1~2,@,up,1 | 1 | 1 | line 2: the score is of another kind
          """)
  void aScorePicksTheKind(String choice, String table, long count, long score, String fault)
      throws IOException {
    Run run = run(table, "likes", "--kind", choice).succeeds();

    assertThat(run.err())
        .startsWith(fault == null ? "" : fault)
        .hasLineCount(fault == null ? 0 : 1);
    JsonObject counted = content().getJsonObject("choices").getJsonObject(choice);
    assertThat(counted.getLong("count")).isEqualTo(count);
    assertThat(counted.getLong("score")).isEqualTo(score);
    run(table, "likes", "--kind", choice).succeeds(" 0 applied", "imported before");
  }

  @Test
  void aStopLeadsToTheChoiceAndItsColumn() throws IOException {
    String table = "user,post,opinion~1,@,1~2,@,-1";
    run(table, "likes").stopsWith("--kind vote --columns score=opinion");
    run(table, "likes", "--kind=votes").failsWith("space posts (--space", "its choices: ", "vote");
    run(table, "likes", "--columns=user,content,rating").failsWith("needs --kind");
    run(table, "likes", "--kind=vote").stopsWith("add: --columns score=opinion");
    run(table, "likes", "--kind=vote", "--columns=user,content,rating").succeeds("2 applied");
  }

  @Test
  void votesThatWereChangedOrTakenBackAreRightUnderTheOfferedChoice() throws IOException {
    String table = "user,post,vote~1,@,1~2,@,1~1,@,-1~3,@,1~3,@,0";
    run(table, "likes", run(table, "likes").stopsWith().toArray(String[]::new)).succeeds();

    assertThat(content().getJsonObject("choices").getJsonObject("vote").getMap())
        .containsEntry("count", 2)
        .containsEntry("score", 0);
  }

  @ParameterizedTest
  @CsvSource({"vote_flag,t,f", "is_upvote,1,0", "opinion,like,dislike"})
  void votesAgainstAreNoUnlikesInASpaceWithVotes(String name, String up, String down)
      throws IOException {
    String table =
        "user,post,status,%s~1,@,active,%s~2,@,active,%3$s~3,@,active,%3$s~4,@,held,%3$s"
            .formatted(name, up, down);
    run(table, "likes", run(table, "likes").stopsWith("--kind vote").toArray(String[]::new))
        .succeeds();

    assertThat(content().getJsonObject("choices").getJsonObject("vote").getLong("score"))
        .isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({"first,1", "last,-1"})
  void votesOfOneTimeInAFileOfNoOrderStop(String ties, long score) throws IOException {
    String table =
        "user,post,vote,day~1,@,1,2026-01-02~2,@,1,2026-01-03~3,@,-1,2026-01-01~3,@,-1,2026-01-01~1,@,-1,2026-01-02~3,@,-1,2026-01-01";
    run(table, "likes", "--kind=vote").stopsWith("line 6", "--ties first", "--ties last");
    run(table, "likes", "--kind=vote", "--ties", ties).succeeds();

    assertThat(content().getJsonObject("choices").getJsonObject("vote").getLong("score"))
        .isEqualTo(score);
  }

  @Test
  void theSummaryCountsEachRowOnce() throws IOException {
    String table = "user,post,vote~1,@,1~2,@,-1~1,@,0~3,@,0";
    run(table, "likes", "--kind=vote", "--dry-run").succeeds("4 to send");
    run(table, "likes", "--kind=vote")
        .succeeds("3 applied, 0 repeated, 1 skipped", "no earlier like");
    run(table, "likes", "--kind=vote").succeeds("0 applied, 4 repeated");
  }

  @Test
  void aColumnOfTheSpacesKindsIsTheKind() throws IOException {
    run("user,post,vote_type~1,@,up~2,@,down", "likes").succeeds("kind = \"vote_type\"");
  }

  @Test
  void ratingsAreNotTakenForVotes() throws IOException {
    run("user,post,rating~1,@,1~2,@,4~3,@,5", "likes", "--kind=vote")
        .stopsWith("most scores do not fit", "weights are 1, -1): \"4\"");

    assertThat(content().getJsonObject("choices").getJsonObject("vote").getLong("count")).isZero();
  }

  @Test
  void withoutAChoiceARatingIsALike() throws IOException {
    run("user,post,rating~1,@,1~2,@,5", "likes").succeeds("fits the space's choice stars");

    assertThat(content().getLong("likes")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          post,views,shares~@,7,3                          | 7 | shares  | 3
          post,share_count~@,-1                            | 0 | shares  | -1
          post,reply_count~@,-5~@,~@,2                     | 0 | replies | -3
          post;Shares~@;−1.200~@;7                         | 0 | shares  | -1193
          post,shares~@,(5)~@,2-                           | 0 | shares  | -7
          post,hits~@,4                                    | 0 | hits    | 4
          post,views,replies~@,7,closed                    | 7 | replies | 0
          post,day,shares~@,2026-01-01,-2~@,2026-01-02,5   | 0 | shares  | 3
          post,views,shares~@,7,-4~@,1,1~Yhteensä,8,-3     | 8 | shares  | -3
          post,shares~@,-4~@,1~Yhteensä,-3                 | 0 | shares  | -3
          """)
  void countsTakeCounters(String table, long views, String counter, long count) throws IOException {
    run(table, "counts").succeeds();

    assertThat(content().getLong("views")).isEqualTo(views);
    assertThat(content().getJsonObject("counters").getLong(counter)).isEqualTo(count);
    assertThat(
            tally
                .get("/v1/contents/Yhteens%C3%A4?space=posts")
                .getJsonObject("counters")
                .getLong("shares"))
        .isZero();
  }

  @Test
  void aTableIsStillKnownOnceCountersAreDeclared() throws IOException {
    Files.writeString(file, "post,views,likes\n7,3,\n");
    try (TestTally site = TestTally.start(Mode.EMBEDDED, "{\"spaces\":{\"s\":{}}}")) {
      Run.against(site, "import", "counts", file, "--space=s").succeeds("1 applied");
      site.config()
          .getJsonObject("spaces")
          .getJsonObject("s")
          .put("counters", new JsonArray().add("shares"));
      site.restart();

      assertThat(site.get("/v1/contents/7?space=s").containsKey("counters")).isTrue();
      Run.against(site, "import", "counts", file, "--space=s")
          .succeeds("1 repeated: imported before");
    }
  }

  private Run run(String table, String subject, String... flags) throws IOException {
    Files.writeString(file, table.replace('~', '\n').replace("@", "p" + content) + "\n");
    return Run.against(
        tally,
        Stream.concat(
                Stream.of("import", subject, file.toString(), "--space=posts"), Stream.of(flags))
            .toArray());
  }

  private JsonObject content() {
    return tally.get("/v1/contents/p" + content + "?space=posts");
  }
}
