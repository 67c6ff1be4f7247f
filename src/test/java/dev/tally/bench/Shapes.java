package dev.tally.bench;

import dev.tally.testing.Mode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Other shapes of load, and ten times the data, each as a share of the plain load's rate.
 * Arguments: embedded or servers, then shapes or growth if only one is wanted; after growth, like
 * for likes alone.
 */
public final class Shapes {
  private static final int SECONDS = Integer.getInteger("seconds", 9);

  private static final String SITE =
      "{'trustedProxies':'127.0.0.1','spaces':{'default':{'origins':['https://blog.example']}}}";

  private Shapes() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    if (!List.of(arguments).contains("growth")) {
      shapes(mode);
    }
    if (!List.of(arguments).contains("shapes")) {
      growth(
          mode,
          List.of(arguments).contains("like") ? List.of("like") : List.of("view", "read", "like"));
    }
  }

  private static void shapes(Mode mode) throws IOException {
    try (Rig rig = Rig.tally(mode, SITE)) {
      Load.Rate views = Load.of("view").measure(rig, SECONDS);
      int seed = 10;
      for (String shape : List.of("viral", "uniform", "anonymous", "public", "long")) {
        print(
            mode,
            "view, " + shape,
            new Load("view", shape, 100_000).run(rig, SECONDS, seed++),
            views);
      }
      Load.Rate reads = Load.of("read").measure(rig, SECONDS / 3);
      Load.of("feed").run(rig, 2, seed++);
      print(mode, "feed of 20", Load.of("feed").run(rig, SECONDS / 3, seed), reads);
      try (Rig urls = Rig.tally(mode, "{'spaces':{'default':{'ids':'url'}}}")) {
        print(mode, "view, url", new Load("view", "url", 100_000).measure(urls, SECONDS), views);
      }
    }
  }

  private static void growth(Mode mode, List<String> works) throws IOException {
    List<Load.Rate> small = rates(mode, works, 100_000);
    List<Load.Rate> large = rates(mode, works, 1_000_000);
    IntStream.range(0, works.size())
        .forEach(i -> print(mode, works.get(i) + ", 10x data", large.get(i), small.get(i)));
  }

  /** With every content in the store, and as many stored likes. */
  private static List<Load.Rate> rates(Mode mode, List<String> works, int contents)
      throws IOException {
    try (Rig rig = Rig.tally(mode, "{}")) {
      rig.events(
          IntStream.range(0, contents).mapToObj(i -> Rig.event("like", "c" + i, "u" + i, 0)));
      rig.flush();
      List<Load.Rate> rates = new ArrayList<>();
      for (String work : works) {
        Load load = new Load(work, "zipf", contents);
        load.run(rig, SECONDS / 2, 2);
        rates.add(load.run(rig, SECONDS, 3));
      }
      return rates;
    }
  }

  private static void print(Mode mode, String name, Load.Rate rate, Load.Rate plain) {
    System.out.printf(
        "%s %-16s %,8.0f/s  %3.0f%% of %,8.0f/s  %d errors%n",
        mode,
        name,
        rate.perSecond(),
        100 * rate.perSecond() / plain.perSecond(),
        plain.perSecond(),
        rate.errors());
  }
}
