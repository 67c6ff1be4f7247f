package dev.tally.bench;

import com.google.common.collect.Maps;
import dev.tally.testing.Child;
import dev.tally.testing.Programs;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The seconds that a rig's processes, and each of Tally's threads, have run so far. The counter
 * verticle is on the event loop numbered 1, and HTTP is on the busiest of the others.
 */
record ProcessorTime(Map<String, Double> seconds) {
  private static final Pattern THREAD = Pattern.compile("(?m)^\"([^\"]+)\".* cpu=([\\d.]+)ms");

  /** Of Tally's time. */
  private static final double LEAST_SHOWN = 0.02;

  static ProcessorTime of(Rig rig) {
    Map<String, Double> seconds = new LinkedHashMap<>();
    seconds.put("Tally", of(rig.service));
    if (rig.redis != null) {
      seconds.put("Redis", of(rig.redis));
      seconds.put("MongoDB", of(rig.mongo));
    }
    THREAD
        .matcher(Programs.run("jcmd", "" + rig.service.pid(), "Thread.print"))
        .results()
        .forEach(
            thread -> seconds.put(thread.group(1), Double.parseDouble(thread.group(2)) / 1000));
    return new ProcessorTime(seconds);
  }

  static double of(Child child) {
    return ProcessHandle.of(child.pid())
            .orElseThrow()
            .info()
            .totalCpuDuration()
            .orElseThrow()
            .toMillis()
        / 1000.0;
  }

  /** Microseconds for each of the events since then. */
  String perEvent(ProcessorTime before, long events) {
    Map<String, Double> spent =
        Maps.transformEntries(seconds, (name, now) -> now - before.seconds.getOrDefault(name, 0.0));
    return spent.entrySet().stream()
        .filter(each -> each.getValue() >= LEAST_SHOWN * spent.get("Tally"))
        .map(each -> "%s %.2f".formatted(each.getKey(), each.getValue() * 1e6 / events))
        .collect(Collectors.joining(", "));
  }
}
