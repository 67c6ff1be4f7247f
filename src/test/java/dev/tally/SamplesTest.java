package dev.tally;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public data sets through /v1/events. TALLY_SAMPLES names their folder. */
@EnabledIfEnvironmentVariable(named = "TALLY_SAMPLES", matches = ".+")
class SamplesTest extends BothModes {
  /** The path is the seventh field as it stands, as the expected figures were counted. */
  private static final Pattern LOG_LINE =
      Pattern.compile("(\\S+) \\S+ \\S+ \\[(.+?)] \"\\S+ (\\S+) .*");

  private static final DateTimeFormatter LOG_TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH);

  @Override
  String settings() {
    return json("{'spaces':{'every':{'cooldown':0},'once':{'cooldown':'once'}}}").encode();
  }

  private static List<JsonObject> read(String name, Function<String, JsonObject> event)
      throws IOException {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                new GZIPInputStream(
                    Files.newInputStream(Path.of(System.getenv("TALLY_SAMPLES"), name))),
                ISO_8859_1))) {
      return lines.lines().map(event).toList();
    }
  }

  /** MovieTweetings 100K, by Simon Dooms. */
  @Test
  void movieRatingsAsLikes() throws IOException {
    tally.events(
        "default",
        read(
            "movietweetings.dat.gz",
            line -> {
              List<String> cells = Splitter.on("::").splitToList(line);
              return JsonObject.of(
                  "type",
                  "like",
                  "user",
                  cells.get(0),
                  "content",
                  cells.get(1),
                  "at",
                  Long.parseLong(cells.get(3)));
            }));
    tally.flush();
    assertThat(tally.get("/v1/totals").getLong("likes")).isEqualTo(100_000);
    assertThat(items("/v1/top?by=likes&limit=3"))
        .containsExactly(
            json("{'id':'0770828','count':1812}"),
            json("{'id':'1300854','count':1775}"),
            json("{'id':'1408101','count':1266}"));
    int contents = 0;
    for (JsonObject page = tally.get("/v1/changes?limit=1000");
        !page.getJsonArray("items").isEmpty();
        page = tally.get("/v1/changes?limit=1000&cursor=" + page.getString("next"))) {
      contents += page.getJsonArray("items").size();
    }
    assertThat(contents).isEqualTo(10_506);
  }

  /** NASA-HTTP, from the Internet Traffic Archive. */
  @ParameterizedTest
  @CsvSource({"default, 17648, 593", "every, 20000, 778", "once, 16429, 489"})
  void anAccessLogAsViews(String space, long views, long viewsOfOnePage) throws IOException {
    tally.events(
        space,
        read(
            "nasa-1995.log.gz",
            line -> {
              Matcher cells = LOG_LINE.matcher(line);
              assertThat(cells.matches()).as(line).isTrue();
              return JsonObject.of(
                  "type",
                  "view",
                  "ip",
                  cells.group(1),
                  "content",
                  cells.group(3),
                  "at",
                  OffsetDateTime.parse(cells.group(2), LOG_TIME).toEpochSecond());
            }));
    for (int beforeAndAfterAFlush = 0; beforeAndAfterAFlush < 2; beforeAndAfterAFlush++) {
      assertThat(tally.get("/v1/totals?space=" + space))
          .isEqualTo(JsonObject.of("views", views, "visitors", 1656, "likes", 0));
      assertThat(tally.get("/v1/contents/-?id=/ksc.html&space=" + space))
          .isEqualTo(
              JsonObject.of(
                  "id", "/ksc.html", "likes", 0, "views", viewsOfOnePage, "visitors", 489));
      tally.restart();
    }
  }
}
