package dev.tally.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.testing.Mode;
import dev.tally.testing.TallyProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import org.HdrHistogram.Histogram;

/**
 * Latency of the mixed load from an open loop: a request's time runs from when it was due, however
 * late it could be sent. Argument: embedded or servers.
 */
public final class Latency {
  private static final int SECONDS = Integer.getInteger("seconds", 60);

  private final Random random = new Random(1);
  private final Histogram micros = new Histogram(3);
  private final Deque<SelectionKey> idle = new ArrayDeque<>();
  private final ByteBuffer answer = ByteBuffer.allocateDirect(4096);
  private long errors;

  private Latency() {}

  public static void main(String[] arguments) throws IOException {
    Mode mode = Rig.mode(arguments);
    try (Rig rig = Rig.tally(mode, "{}")) {
      double peak = Load.of("mix").measure(rig, SECONDS / 3).perSecond();
      new Latency().run(rig, 512, peak / 2, 3);
      System.out.printf(
          "%s half the peak, %,.0f/s: %s%n",
          mode, peak / 2, new Latency().run(rig, 512, peak / 2, SECONDS));
      rig.flush();
      System.out.printf("%s lone requests, 100/s: %s%n", mode, new Latency().run(rig, 1, 100, 5));
    }
  }

  private String run(Rig rig, int connections, double perSecond, int seconds) throws IOException {
    try (Selector selector = Selector.open()) {
      for (int i = 0; i < connections; i++) {
        SocketChannel channel =
            SocketChannel.open(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), rig.service.port()));
        idle.add(
            channel
                .setOption(StandardSocketOptions.TCP_NODELAY, true)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_READ));
      }
      // The service accepts the connections meanwhile, which is no part of a request's time.
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
      long total = (long) (perSecond * seconds);
      long began = System.nanoTime();
      for (long sent = 0; micros.getTotalCount() < total; ) {
        for (long due;
            sent < total
                && !idle.isEmpty()
                && (due = began + (long) (sent * 1e9 / perSecond)) <= System.nanoTime();
            sent++) {
          // The selector sleeps in whole milliseconds, which a lone request should not be charged.
          send(idle.pop(), connections == 1 ? System.nanoTime() : due);
        }
        selector.select(this::receive, 1);
      }
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    }
    return "p50 %.2f ms, p90 %.2f ms, p99 %.2f ms, %d errors"
        .formatted(percentile(50), percentile(90), percentile(99), errors);
  }

  private double percentile(double percent) {
    return micros.getValueAtPercentile(percent) / 1000.0;
  }

  private void send(SelectionKey key, long due) throws IOException {
    String content = "/v1/contents/c" + (int) Math.pow(100_000, random.nextDouble());
    int user = random.nextInt(10_000_000);
    double draw = random.nextDouble();
    String line =
        draw < 0.60
            ? "GET " + content + "?user=u"
            : draw < 0.95 ? "POST " + content + "/views?user=u" : "PUT " + content + "/likes/u";
    key.attach(due);
    ((SocketChannel) key.channel())
        .write(
            US_ASCII.encode(
                line
                    + user
                    + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer "
                    + TallyProcess.KEY
                    + "\r\n\r\n"));
  }

  /** An answer is small enough to arrive in one piece. */
  private void receive(SelectionKey key) {
    try {
      if (((SocketChannel) key.channel()).read(answer.clear()) < 0) {
        throw new IOException("the service closed a connection");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    errors += answer.get("HTTP/1.1 ".length()) == '2' ? 0 : 1;
    micros.recordValue((System.nanoTime() - (Long) key.attachment()) / 1000);
    idle.push(key);
  }
}
