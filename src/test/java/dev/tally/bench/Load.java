package dev.tally.bench;

import com.google.common.base.Splitter;
import dev.tally.testing.Programs;
import dev.tally.testing.TallyProcess;
import dev.tally.text.Bundled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Closed-loop load from wrk.
 *
 * @param work one of the works in load.lua
 */
record Load(String work, String shape, int contents) {
  /** Events a second, with the time to flush them included. */
  record Rate(long events, double seconds, long errors) {
    double perSecond() {
      return events / seconds;
    }
  }

  static Load of(String work) {
    return new Load(work, "zipf", 100_000);
  }

  Rate measure(Rig rig, int seconds) throws IOException {
    warmUp(rig, seconds);
    return timed(rig, seconds);
  }

  /** It begins with some mixed load, so that the store is not empty. */
  void warmUp(Rig rig, int seconds) throws IOException {
    if (!work.equals("incr")) {
      new Load("mix", shape, contents).run(rig, 4, 1);
    }
    run(rig, Math.min(seconds, work.equals("batch") ? 4 : 8), 2);
  }

  Rate timed(Rig rig, int seconds) throws IOException {
    return run(rig, work.equals("batch") ? seconds / 3 : seconds, 3);
  }

  Rate run(Rig rig, int seconds, int seed) throws IOException {
    Path script =
        Files.writeString(
            rig.service.folder().resolve("load.lua"), Bundled.text(Load.class, "load.lua"));
    boolean batch = work.equals("batch");
    long began = System.nanoTime();
    String output =
        Programs.run(
            "wrk",
            "-t1",
            batch ? "-c8" : "-c256",
            "-d" + seconds + "s",
            "--timeout",
            "10s",
            "-s",
            script.toString(),
            "http://" + rig.service.address(),
            "--",
            work,
            shape,
            "" + contents,
            "" + seed,
            TallyProcess.KEY);
    if (!work.equals("incr")) {
      rig.flush();
    }
    List<String> result = Splitter.on(' ').splitToList(output.substring(output.indexOf("RESULT")));
    long errors = Long.parseLong(result.get(2));
    return new Rate(
        (Long.parseLong(result.get(1)) - errors) * (batch ? 1000 : 1),
        (System.nanoTime() - began) / 1e9,
        errors);
  }
}
