package dev.tally.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.testing.Mode;
import dev.tally.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Start-up, idling and memory. Argument: embedded or servers. Linux only. */
public final class Footprint {
  private static final int IDLE_SECONDS = 20;
  private static final int MARKS = 10_000_000;

  private Footprint() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    String spaces =
        IntStream.range(1, 100)
            .mapToObj(i -> "'s" + i + "':{}")
            .collect(Collectors.joining(",", "{'spaces':{", "}}"));
    try (Rig rig = Rig.tally(mode, spaces)) {
      idle(mode, rig);
    }
    try (Rig rig = Rig.tally(mode, "{}")) {
      System.out.printf("%s ready in %.2f s%n", mode, restart(rig));
      if (mode == Mode.EMBEDDED) {
        marks(rig);
      }
    }
  }

  private static void idle(Mode mode, Rig rig) throws IOException {
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
    double cpu = ProcessorTime.of(rig.service);
    long commands = redisScripts(rig);
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(IDLE_SECONDS));
    System.out.printf(
        "%s idle with 100 spaces: %d MB resident, %.1f%% of a core, %.1f Redis scripts a second%n",
        mode,
        find(
                "VmRSS:\\s+(\\d+)",
                Files.readString(Path.of("/proc/" + rig.service.pid() + "/status")))
            / 1024,
        100 * (ProcessorTime.of(rig.service) - cpu) / IDLE_SECONDS,
        (double) (redisScripts(rig) - commands) / IDLE_SECONDS);
  }

  /** Each view by a new viewer leaves two marks. */
  private static void marks(Rig rig) {
    long before = liveHeapBytes(rig);
    long now = System.currentTimeMillis();
    rig.events(
        IntStream.range(0, MARKS / 2)
            .mapToObj(i -> Rig.event("view", "c" + i % 100, "u" + i, now)));
    System.out.printf(
        "EMBEDDED ready in %.2f s after a crash with %,d marks%n", restart(rig), MARKS);
    rig.flush();
    System.out.printf(
        "EMBEDDED %.1f bytes of heap a mark%n", (double) (liveHeapBytes(rig) - before) / MARKS);
  }

  private static double restart(Rig rig) {
    rig.service.kill();
    long began = System.nanoTime();
    rig.service.start();
    return (System.nanoTime() - began) / 1e9;
  }

  private static long redisScripts(Rig rig) {
    return rig.redis == null
        ? 0
        : find("cmdstat_evalsha:calls=(\\d+)", rig.redis.call("INFO", "commandstats"));
  }

  private static long liveHeapBytes(Rig rig) {
    return find(
        "Total +\\d+ +(\\d+)", Programs.run("jcmd", "" + rig.service.pid(), "GC.class_histogram"));
  }

  private static long find(String pattern, String text) {
    return Long.parseLong(
        Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1));
  }
}
