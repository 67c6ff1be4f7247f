package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.testing.Mode;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A merge, a delete and an erasure of a million likes under -Xmx256m, each killed on the way, and
 * then repeated as a client would. Argument: embedded or servers.
 */
public final class Corrections {
  private static final int LIKES = 1_000_000;

  private Corrections() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    try (Rig rig = Rig.tally(mode, "{}", "-Xmx256m")) {
      rig.events(IntStream.range(0, LIKES).mapToObj(i -> Rig.event("like", "old", "u" + i, 0)));
      rig.events(
          IntStream.range(LIKES - 1000, LIKES + 1000)
              .mapToObj(i -> Rig.event("like", "new", "u" + i, 0)));
      rig.events(
          IntStream.range(0, LIKES / 10).mapToObj(i -> Rig.event("like", "c" + i, "spammer", 0)));
      correct(rig, "POST", "/v1/contents/old/merge?into=new", LIKES + 1000 + LIKES / 10);
      correct(rig, "DELETE", "/v1/users/spammer", LIKES + 1000);
      correct(rig, "DELETE", "/v1/contents/new", 0);
    }
  }

  private static void correct(Rig rig, String method, String path, long likesLeft) {
    rig.flush();
    long began = System.nanoTime();
    CompletableFuture<?> first = CompletableFuture.runAsync(() -> rig.call(method, path, ""));
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(700));
    boolean interrupted = !first.isDone();
    rig.service.restart();
    rig.call(method, path, "");
    double seconds = (System.nanoTime() - began) / 1e9;
    assertThat(rig.call("GET", "/v1/totals", "").getLong("likes")).isEqualTo(likesLeft);
    // The first line of a check is its last only if it found no mismatch.
    assertThat(rig.call("GET", "/v1/check", "").getLong("mismatches")).isZero();
    System.out.printf(
        "%s %s: exact after %.1f s, %s%n",
        method, path, seconds, interrupted ? "killed on the way" : "done before the kill");
  }
}
