package dev.tally.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Release;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the importer of version 0.1.0 really sent does not count again with today's. */
class ImportUpgradeIT extends Rig {
  private static final String SETTINGS = "{cooldown: 0, spaces: {default: {ids: url}, unused: {}}}";
  private static final String LINE =
      "%s - - [%s] \"GET %s HTTP/1.1\" 200 5 \"-\" \"Mozilla/5.0\"\n";
  private static final String THEN = "31/Jan/2026:10:00:00 +0000";

  private final Path release = Release.jar();
  private final TallyProcess node = node();

  @Test
  void noFileCountsTwice() throws Exception {
    String plain = LINE.formatted("203.0.113.1", THEN, "/plain");
    String changed =
        LINE.formatted("203.0.113.1", THEN, "/robots.txt")
            + LINE.formatted("203.0.113.1:80", THEN, "/log");
    String undated = "path,user\n/undated,ann\n";
    String flagged = "path,time,bot\n/table,2026-01-31 10:00,1\n/table,2026-01-31 11:00,0\n";
    String likes = "user,post_id,created_at,status\nann,/liked,2026-01-31,like\n";
    String totals = "path,views\n/total,10\n";
    String tracked = "path,views\n/app#/post,7\n/tracked?srsltid=x,5\n";
    node.set("TALLY_CONFIG", write(node, "tally.yaml", SETTINGS).toString()).jar(release).start();
    for (String views : List.of(plain, changed, undated, flagged)) {
      assertThat(run(release, "views", views)).startsWith("0 ");
    }
    assertThat(run(release, "likes", likes)).startsWith("0 ");
    assertThat(run(release, "counts", totals, "--total")).startsWith("0 ");
    assertThat(run(release, "counts", tracked)).startsWith("0 ");
    caller.insist(node, "POST /v1/contents/%2Ftotal/views");
    node.kill();
    node.jar(TallyProcess.JAR).start();
    long before = views();

    Path jar = TallyProcess.JAR;
    assertThat(run(jar, "views", plain)).startsWith("0 ").contains("imported before");
    assertThat(run(jar, "views", undated)).startsWith("0 ").contains("imported before");
    assertThat(run(jar, "likes", likes)).startsWith("0 ").contains("imported before");
    assertThat(run(jar, "counts", totals, "--total")).startsWith("0 ").contains("imported before");
    assertThat(run(jar, "views", flagged)).startsWith("1 ").contains("--since");
    assertThat(run(jar, "counts", tracked)).startsWith("1 ").contains("0.1.0");
    String stop = run(jar, "views", changed);
    assertThat(stop).startsWith("1 ");
    assertThat(List.of(before, views())).containsOnly(29L);

    String since = stop.replaceFirst("(?s).*?add: --since (\\S+).*", "$1");
    String grown = changed + LINE.formatted("203.0.113.2", Instant.now(), "/log");
    assertThat(run(jar, "views", grown, "--since", since)).startsWith("0 ").contains("1 applied");
    assertThat(views()).isEqualTo(30);
    assertThat(run(jar, "views", changed, "--space", "unused"))
        .startsWith("0 ")
        .contains("1 applied");
  }

  private long views() {
    return new JsonObject(caller.insist(node, "GET /v1/totals").body()).getLong("views");
  }

  /** Returns the exit status, a space, and all that the command wrote. */
  private String run(Path jar, String subject, String text, String... flags)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> words =
        new ArrayList<>(
            List.of(java, "-XX:TieredStopAtLevel=1", "-jar", jar.toString(), "import", subject));
    words.addAll(
        List.of(
            write(node, "file", text).toString(), "--url", node.url(), "--key", TallyProcess.KEY));
    words.addAll(List.of(flags));
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() + " " + output;
  }
}
