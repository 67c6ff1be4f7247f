package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summarizingInt;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Public files: MovieTweetings (Simon Dooms), NASA-HTTP, and erddaplogs (Callum Rollo). */
@EnabledIfEnvironmentVariable(named = "TALLY_SAMPLES", matches = ".+")
@ParameterizedClass
@EnumSource(Mode.class)
class ImportSamplesTest {
  @Parameter Mode mode;
  private TestTally tally;

  @BeforeEach
  void start() {
    String stars =
        IntStream.rangeClosed(0, 10).mapToObj("\"star%1$d\":%1$d"::formatted).collect(joining(","));
    tally =
        TestTally.start(
            mode,
            """
        {"cooldown":"0","spaces":{"blog":{"ids":"url"},"films":{"choices":{"stars":{%s}}}}}"""
                .formatted(stars));
  }

  @AfterEach
  void stop() {
    if (tally != null) {
      tally.close();
    }
  }

  @Test
  void movieRatingsBecomeLikes() {
    Path file = sample("movietweetings.dat.gz");
    Run.against(tally, "import", "likes", file).stopsWith("--columns user=NUMBER");
    Run.against(tally, "import", "likes", file, "--columns", "user,content,-,time")
        .succeeds("100,000 applied, 0 repeated, 0 skipped");

    assertThat(tally.get("/v1/totals").getLong("likes")).isEqualTo(100_000);
    assertThat(top("by=likes&limit=3"))
        .isEqualTo(Map.of("0770828", 1812L, "1300854", 1775L, "1408101", 1266L));
  }

  @Test
  void movieRatingsBecomeAChoiceWithEachFilmsCountAndSum() throws IOException {
    Map<String, String> expected = new HashMap<>();
    lines("movietweetings.dat.gz").stream()
        .map(line -> line.split("::", -1))
        .collect(groupingBy(row -> row[1], summarizingInt(row -> Integer.parseInt(row[2]))))
        .forEach(
            (film, ratings) -> expected.put(film, ratings.getCount() + " " + ratings.getSum()));
    Path file = sample("movietweetings.dat.gz");
    String columns = "user=1,content=2,score=3,time=4";

    Run.against(tally, "import", "likes", file, "--space=films", "--kind=stars")
        .stopsWith("user=NUMBER");
    Run.against(
            tally, "import", "likes", file, "--space=films", "--kind=stars", "--columns", columns)
        .succeeds("100,000 applied, 0 repeated, 0 skipped");

    Map<String, String> counted = new HashMap<>();
    for (List<String> films : Iterables.partition(expected.keySet(), 100)) {
      String query = "/v1/contents?space=films&id=" + String.join("&id=", films);
      for (JsonObject film : TestTally.objects(tally.get(query), "items")) {
        JsonObject stars = film.getJsonObject("choices").getJsonObject("stars");
        counted.put(film.getString("id"), stars.getLong("count") + " " + stars.getLong("score"));
      }
    }
    assertThat(counted).hasSize(10_506).isEqualTo(expected);
  }

  @Test
  void anAnalyticsReportNeedsNoFlags() {
    Run.against(tally, "import", "counts", sample("ga4-pages.csv"), "--space", "blog").succeeds();

    assertThat(top("by=views&space=blog"))
        .isEqualTo(Map.of("/", 1200L, "/posts/hello", 325L, "/posts/salt,pepper", 41L, "/글", 30L));
  }

  @Test
  void theNasaLogAgreesWithACountOfItsPageLines() throws IOException {
    Pattern served = Pattern.compile("\"GET (\\S+)( +HTTP/V?1.0)?\" (200|304) ");
    Map<String, Long> expected =
        lines("nasa-1995.log.gz").stream()
            .map(served::matcher)
            .filter(Matcher::find)
            .map(line -> line.group(1))
            .filter(path -> !path.matches("(?i)[^?]*\\.(gif|jpe?g|xbm|mpg|wav|map)(\\?.*)?"))
            .collect(groupingBy(path -> path, counting()));

    Run run = Run.against(tally, "import", "views", sample("nasa-1995.log.gz")).succeeds();

    assertThat(run.err()).isEmpty();
    assertThat(expected).containsEntry("/ksc.html", 779L);
    assertThat(top("by=views&limit=1000")).isEqualTo(expected);
  }

  @Test
  void aDamagedLogGivesItsGoodLinesAndReportsTheRest() throws IOException {
    Path file = sample("erddap-nginx.log.gz");
    long damaged =
        lines("erddap-nginx.log.gz").stream()
            .filter(line -> !line.isBlank() && !line.matches("\\S+ - \\S+ \\[.*\" \\d{3} \\d+.*"))
            .count();

    Run run =
        Run.against(tally, "import", "views", file, "--verbose").succeeds("Read 16,275 lines");

    assertThat(damaged).isBetween(5700L, 6000L);
    assertThat(run.err().lines().filter(line -> line.contains("not a log line")).count())
        .isEqualTo(damaged);
    assertThat(tally.get("/v1/totals").getLong("views")).isPositive();
  }

  private Map<String, Long> top(String query) {
    return TestTally.objects(tally.get("/v1/top?" + query), "items").stream()
        .collect(toMap(item -> item.getString("id"), item -> item.getLong("count")));
  }

  private static Path sample(String name) {
    return Path.of(System.getenv("TALLY_SAMPLES"), name);
  }

  private static List<String> lines(String name) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(sample(name)))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
