package dev.tally.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Programs;
import dev.tally.testing.TallyProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Every node here has a heap of 512 MB, and exits if that runs out. */
@EnabledOnOs(OS.LINUX)
class OverloadIT extends Rig {
  @Test
  void anEmbeddedNodeBearsThreeTimesItsCapacity() {
    assertQuickRefusalsFlatMemoryAndExactCounts(node());
  }

  @Test
  void aNodeOnRedisAndMongoDbBearsThreeTimesItsCapacity() {
    assertQuickRefusalsFlatMemoryAndExactCounts(node(redis(), mongod()));
  }

  private void assertQuickRefusalsFlatMemoryAndExactCounts(TallyProcess node) {
    // One core for the node leaves the others to offer more than it can take.
    start(
        node.under(Programs.require("taskset"), "-c", System.getProperty("faults.core", "0"))
            .javaFlags("-XX:TieredStopAtLevel=4")
            .set("TALLY_FLUSH_INTERVAL", "2s"));
    var flood = new Flood(caller, node);
    flood.capacity(Duration.ofSeconds(Form.pick(3, 20)));
    double capacity = flood.capacity(Duration.ofSeconds(Form.pick(3, 20)));
    System.out.printf("The node takes %.0f requests a second%n", capacity);

    List<Long> heaps = new ArrayList<>();
    List<Replies> legs = new ArrayList<>();
    for (int i = 0; i < Form.pick(1, 10); i++) {
      legs.add(flood.offer(3 * capacity, Duration.ofSeconds(Form.pick(8, 60))));
      heaps.add(liveHeapBytes(node) >> 20);
      System.out.printf("%s; live heap %d MB%n", legs.get(i), heaps.get(i));
    }

    flood.audit();
    long settled = liveHeapBytes(node) >> 20;
    // What it starts with, 4 KB for each content until the cache's 64 MB are full, and up to 6
    // bytes
    // for each like until the filters' 32 MB are.
    long allowed =
        32L
            + Math.min(64, flood.acknowledged() / 256)
            + Math.min(32, (6L * Flood.LIKES * flood.acknowledged()) >> 20);
    System.out.printf("After the last flush the live heap is %d MB of %d%n", settled, allowed);
    assertThat(settled).as("live heap in MB after the last flush").isLessThan(allowed);
    if (heaps.size() > 1) {
      // The heap swings with the flushes, and caches take the first minutes to fill.
      long early = Collections.max(heaps.subList(0, heaps.size() / 2));
      assertThat(Collections.min(heaps.subList(heaps.size() * 7 / 10, heaps.size())))
          .isLessThan(early + 32);
    }
    for (Replies replies : legs) {
      assertThat(replies.statuses()).contains(200).isSubsetOf(200, 503);
      // The short form's node is still compiling, so neither its capacity nor its times hold yet.
      if (legs.size() > 1) {
        assertThat(replies.statuses()).contains(503);
        assertThat(replies.percentile(503, 99)).isLessThan(Reply.PROMPT);
      }
    }
  }

  @Test
  void tenThousandIdleOrSlowConnectionsStopNoOtherCaller() throws IOException {
    TallyProcess node = node();
    Load load = load(node);
    String head =
        "POST /v1/events HTTP/1.1\r\nHost: tally\r\nAuthorization: Bearer %s\r\n"
            .formatted(TallyProcess.KEY);
    List<String> beginnings =
        List.of(
            "",
            "GET /health/live HTTP/1.1\r\nHost: tally\r\n\r\n",
            head + "X-Slow: ",
            head + "Content-Length: 1000000\r\n\r\n{\"events\":[");

    List<Socket> sockets = new ArrayList<>();
    try {
      for (int i = 0; i < 10_000; i++) {
        sockets.add(new Socket(InetAddress.getLoopbackAddress(), node.port()));
        sockets.get(i).getOutputStream().write(beginnings.get(i % 4).getBytes(US_ASCII));
      }
      for (int round = 0; round < Form.pick(2, 30); round++) {
        for (int i = 0; i < sockets.size(); i += 4) {
          drip(sockets.get(i + 2));
          drip(sockets.get(i + 3));
        }
        load.awaitProgress();
        pause(Form.pick(0, 2_000));
        if (round % 10 == 0) {
          long heap = liveHeapBytes(node) >> 20;
          System.out.printf("With 10,000 connections the live heap is %d MB%n", heap);
          assertThat(heap).isLessThan(256);
        }
      }
      load.finishAndAudit();
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  private static void drip(Socket socket) throws IOException {
    try {
      socket.getOutputStream().write(' ');
    } catch (IOException e) {
      // The node is free to hang up on a slow caller.
      socket.close();
    }
  }
}
