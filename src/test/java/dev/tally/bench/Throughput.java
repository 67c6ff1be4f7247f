package dev.tally.bench;

import com.google.common.base.Splitter;
import dev.tally.testing.Child;
import dev.tally.testing.Mode;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tally's sustained rates beside the usual designs'. Arguments: embedded or servers, then if wanted
 * some of view, like, read, mix and batch, each with its own baseline if wanted, as in like:redis.
 */
public final class Throughput {
  private static final int SECONDS = 30;

  private static final Map<Mode, List<String>> BASELINES =
      Map.of(
          Mode.SERVERS,
              List.of(
                  "view:redis",
                  "like:mongo",
                  "like:redis",
                  "read:redis",
                  "mix:redis",
                  "batch:webdis"),
          Mode.EMBEDDED,
              List.of("view:webdis", "like:empty", "read:empty", "mix:empty", "batch:webdis"));

  private Throughput() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    List<String> asked = List.of(arguments).subList(1, arguments.length);
    for (String pairing : BASELINES.get(mode)) {
      List<String> parts = Splitter.on(':').splitToList(pairing);
      if (asked.isEmpty() || asked.contains(pairing) || asked.contains(parts.get(0))) {
        compare(mode, parts.get(0), parts.get(1));
      }
    }
  }

  private static void compare(Mode mode, String work, String design) throws IOException {
    Load.Rate theirs;
    try (Rig rig = new Rig(design.equals("empty") ? Mode.EMBEDDED : Mode.SERVERS)) {
      boolean webdis = design.equals("webdis");
      theirs =
          Load.of(webdis ? "incr" : work)
              .measure(rig.start(webdis ? webdis(rig) : usual(design, rig)), SECONDS);
    }
    try (Rig rig = Rig.tally(mode, "{}")) {
      Load.of(work).warmUp(rig, SECONDS);
      ProcessorTime before = ProcessorTime.of(rig);
      Load.Rate ours = Load.of(work).timed(rig, SECONDS);
      System.out.printf(
          "%s %-5s  %-6s %,9.0f/s  Tally %,9.0f/s  %5.2fx  %d errors%n",
          mode,
          work,
          design,
          theirs.perSecond(),
          ours.perSecond(),
          ours.perSecond() / theirs.perSecond(),
          ours.errors());
      System.out.println(
          "  microseconds an event: " + ProcessorTime.of(rig).perEvent(before, ours.events()));
    }
  }

  private static Child usual(String design, Rig rig) {
    return new Child(design) {
      @Override
      protected List<String> command() {
        String classPath =
            Splitter.on(':')
                .splitToStream(System.getProperty("java.class.path"))
                .map(part -> Path.of(part).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
        return List.of(
            "java",
            "-cp",
            classPath,
            UsualDesigns.class.getName(),
            design,
            "" + port(),
            rig.redis == null ? "" : rig.redis.url(),
            rig.mongo == null ? "" : rig.mongo.url("usual"));
      }
    };
  }

  /** One bare INCR a request, with no de-duplication and no database. */
  private static Child webdis(Rig rig) throws IOException {
    Child webdis =
        new Child("webdis") {
          @Override
          protected List<String> command() {
            return List.of("webdis", "webdis.json");
          }
        };
    JsonObject config =
        JsonObject.of(
            "redis_host",
            "127.0.0.1",
            "redis_port",
            rig.redis.port(),
            "threads",
            1,
            "http_host",
            "127.0.0.1",
            "http_port",
            webdis.port(),
            "verbosity",
            0);
    Files.writeString(webdis.folder().resolve("webdis.json"), config.encode());
    return webdis;
  }
}
