package dev.tally.bench;

import dev.tally.testing.Mode;
import java.io.IOException;
import java.util.List;

/**
 * Counters beside views, and votes beside likes, singly and in batches. Each has a Tally of its
 * own, and they take turns, so that all meet the same machine. Argument: embedded or servers.
 */
public final class Measures {
  static final String SETTINGS =
      "{'spaces':{'default':{'choices':{'vote':{'up':1,'down':-1}},'counters':['shares']}}}";
  private static final int SECONDS = Integer.getInteger("seconds", 3);
  private static final int ROUNDS = 2;

  private Measures() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    compare(mode, "view", "add");
    compare(mode, "like", "vote");
  }

  private static void compare(Mode mode, String plain, String other) throws IOException {
    try (Rig plainRig = Rig.tally(mode, SETTINGS);
        Rig otherRig = Rig.tally(mode, SETTINGS)) {
      for (boolean batch : List.of(false, true)) {
        double plainRate = 0;
        double otherRate = 0;
        // The first round warms them up.
        for (int round = 0; round <= ROUNDS; round++) {
          double share = round == 0 ? 0 : 1.0 / ROUNDS;
          plainRate += share * rate(plainRig, plain, batch, round);
          otherRate += share * rate(otherRig, other, batch, round);
        }
        System.out.printf(
            "%s %s: %s %,.0f/s, %s %,.0f/s, %.2fx%n",
            mode,
            batch ? "batch" : "single",
            plain,
            plainRate,
            other,
            otherRate,
            otherRate / plainRate);
        if (plain.equals("view")) {
          System.out.printf(
              "%s %s: describe %,.0f/s%n",
              mode, batch ? "batch" : "single", rate(otherRig, "describe", batch, 0));
        }
      }
    }
  }

  private static double rate(Rig rig, String event, boolean batch, int round) throws IOException {
    Load load = batch ? new Load("batch", event, 100_000) : Load.of(event);
    return load.run(rig, SECONDS, 2 * round + (batch ? 1 : 0)).perSecond();
  }
}
