package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.tally.testing.Mode;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.Servers;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the recipes of the migration page, as they stand there. */
class RecipesTest {
  @TempDir Path folder;
  private final TestTally tally = TestTally.start(Mode.EMBEDDED);

  @AfterEach
  void stop() {
    tally.close();
  }

  @Test
  void googleAnalytics() throws IOException {
    write(
        "analytics.csv",
        """
        # ----------------------------------------
        # Pages and screens
        # ----------------------------------------

        # Start date: 20260101
        Page path and screen class,Date,Views,Active users,Views per active user
        ,,15,9,1.67,Grand total
        /a,20260130,10,5,2
        /a,20260131,5,4,1.25

        # Start date: 20260101
        Country,Active users
        Peru,9
        """);
    follow("Google Analytics", "");
    assertThat(top("views&from=2026-01-31&to=2026-01-31")).containsExactly("/a 5");
    assertThat(top("views")).containsExactly("/a 15");
  }

  @Test
  void goatCounterJson() throws IOException {
    Programs.require("jq");
    write(
        "paths.jsonl",
        """
        {"id": 1, "path": "/a", "title": "A"}
        {"id": 2, "event": true, "path": "click", "title": ""}
        """);
    write(
        "hit_stats.jsonl",
        """
        {"hour": "2026-01-30T19:00:00Z", "path_id": 1, "ref_id": 1, "count": 4}
        {"hour": "2026-01-31T15:00:00Z", "path_id": 1, "ref_id": 1, "count": 2}
        {"hour": "2026-01-31T15:00:00Z", "path_id": 1, "ref_id": 7, "count": 1}
        {"hour": "2026-01-31T15:00:00Z", "path_id": 2, "ref_id": 1, "count": 9}
        """);
    follow("GoatCounter's JSON", "");
    assertThat(top("views&from=2026-01-31&to=2026-01-31")).containsExactly("/a 3");
    assertThat(top("views")).containsExactly("/a 7");
  }

  @Test
  void goatCounterCsv() throws IOException {
    write(
        "goatcounter.csv",
        """
        2Path,Title,Event,UserAgent,Session,Bot,Referrer scheme,FirstVisit,Date
        /p,P,false,,x,0,h,true,2026-01-31T09:00:00Z
        /p,P,false,,y,150,g,false,2026-01-31T09:00:00Z
        signup,,true,,x,0,,true,2026-01-31T09:00:00Z
        """);
    follow("GoatCounter\n", "");
    assertThat(top("views")).containsExactly("/p 1");
  }

  @Test
  void umami() throws IOException {
    write(
        "website_event.csv",
        """
        website_id,session_id,visit_id,hostname,url_path,url_query,referrer_path,event_type,event_name,created_at
        w,x,1,a.example,/p,n=2,/,1,,2026-01-31 09:00:00
        w,y,2,a.example,/p,,/,2,signup,2026-01-31 09:00:00
        """);
    follow("Umami", "");
    assertThat(top("views")).containsExactly("/p?n=2 1");
  }

  @Test
  void plausible() throws IOException {
    write(
        "imported_pages.csv",
        """
        "date","hostname","page","visits","visitors","pageviews"
        "2026-01-30","a.example","/p",2,2,3
        "2026-01-31","www.a.example","/p",4,3,6
        """);
    follow("Plausible", "");
    assertThat(top("views&from=2026-01-31&to=2026-01-31")).containsExactly("/p 6");
  }

  @Test
  void waline() throws IOException {
    write(
        "waline.json",
        """
        {"type":"waline","time":1769821200000,"tables":["Comment","Counter"],"data":{
          "Comment":[{"url":"/a","like":9}],
          "Counter":[{"url":"/a","time":40,"reaction0":3},{"url":"/a","time":2},{"url":"/글,b","time":7}],
          "Users":[{"url":"/me"}]}}
        """);
    follow("Waline", "");
    assertThat(top("views")).containsExactly("/a 42", "/글,b 7");
    assertThat(top("likes")).containsExactly("/a 3");
  }

  @Test
  void redisSortedSets() throws IOException {
    Programs.require("redis-cli");
    try (RedisProcess redis = RedisProcess.started()) {
      redis.call("ZADD", "likePhoto:77", "1700000000000", "10", "1700000001000", "20");
      redis.call("ZADD", "likePhoto:a:b", "1700000002", "10");
      redis.call("ZADD", "other:1", "1", "10");
      follow("Redis sorted sets", "OLD_REDIS=" + redis.url());
    }
    assertThat(top("likes&from=2023-11-14&to=2023-11-14")).containsExactly("77 2", "a:b 1");
  }

  @Test
  void mongoMapsOfLikers() throws IOException {
    Programs.require("jq");
    Programs.require("mongoexport");
    String url = Servers.mongoUrl();
    Path posts =
        write(
            "posts.json",
            """
            {"_id": 9007199254740993, "like_users": {"10": true, "20": false, "30": true}}
            {"_id": {"$oid": "65a1b2c3d4e5f60718293a4b"}, "like_users": {"10": true}}
            {"_id": "unliked"}
            """);
    Programs.run(Programs.require("mongoimport"), "--uri", url, "-c", "posts", "--file=" + posts);
    follow("MongoDB documents", "OLD_MONGO='" + url + "'");
    assertThat(top("likes")).containsExactly("9007199254740993 2", "65a1b2c3d4e5f60718293a4b 1");
  }

  /** Runs a recipe's commands in a shell, and its last line, the import, in this JVM. */
  private void follow(String heading, String variables) throws IOException {
    String page = Files.readString(Path.of("docs", "migration.md"));
    int start = page.indexOf("```sh\n", page.indexOf("### " + heading)) + "```sh\n".length();
    String recipe = page.substring(start, page.indexOf("\n```", start));
    int last = recipe.lastIndexOf("tally import");
    Programs.run(
        "sh", "-ec", "cd '%s'\n%s\n%s".formatted(folder, variables, recipe.substring(0, last)));
    List<Object> words = new ArrayList<>(Splitter.on(' ').splitToList(recipe.substring(last)));
    words.set(3, folder.resolve(words.get(3).toString()));
    assertThat(Run.against(tally, words.subList(1, words.size()).toArray()).succeeds().err())
        .isEmpty();
  }

  private List<String> top(String query) {
    JsonObject top = tally.get("/v1/top?by=" + query);
    return TestTally.objects(top, "items").stream()
        .map(item -> item.getString("id") + " " + item.getLong("count"))
        .toList();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
