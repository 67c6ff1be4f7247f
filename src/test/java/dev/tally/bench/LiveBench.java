package dev.tally.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How soon 10,000 live subscribers of one busy content see a change, on a node with a 512 MB heap.
 *
 * <p>An event brings all the views since the subscriber's last one. Its delay is taken from when
 * the oldest of those was sent, so it is the longest that any change waited. With the argument
 * {@code servers}, the views go to a second node, and both use Redis and MongoDB.
 */
public final class LiveBench {
  private static final int SUBSCRIBERS = 10_000;
  private static final int VIEWS_PER_SECOND = 100;
  private static final int WARM_UP_VIEWS = 5 * VIEWS_PER_SECOND;
  private static final int VIEWS = WARM_UP_VIEWS + 20 * VIEWS_PER_SECOND;
  private static final Pattern COUNT = Pattern.compile("\"views\":(\\d+),");

  private final Selector selector;
  private final ByteBuffer buffer = ByteBuffer.allocate(4096);
  private final AtomicLongArray sentAt = new AtomicLongArray(VIEWS + 1);
  private final LongArrayList delays = new LongArrayList();

  private static final class Stream {
    int seen = -1;
    String unread = "";
  }

  private LiveBench(Selector selector) {
    this.selector = selector;
  }

  public static void main(String[] arguments) throws IOException {
    try (Selector selector = Selector.open();
        TallyProcess node = new TallyProcess().javaFlags("-Xmx512m")) {
      if (!List.of(arguments).contains("servers")) {
        node.start();
        new LiveBench(selector).run(node, node);
        return;
      }
      try (RedisProcess redis = RedisProcess.started();
          MongoProcess mongo = MongoProcess.started();
          TallyProcess other = new TallyProcess()) {
        node.stores(redis.url(), mongo.url("tally")).start();
        other.stores(redis.url(), mongo.url("tally")).start();
        new LiveBench(selector).run(node, other);
      }
    }
  }

  private void run(TallyProcess watched, TallyProcess written) throws IOException {
    for (int i = 0; i < SUBSCRIBERS; i++) {
      subscribe(watched.port());
    }
    readUntilAllHave(0, 60);
    CompletableFuture<Void> views = CompletableFuture.runAsync(() -> sendViews(written.url()));
    readUntilAllHave(VIEWS, 2 * VIEWS / VIEWS_PER_SECOND);
    views.join();

    delays.sort(null);
    System.out.printf(
        "%,d subscribers all saw the last of %,d views. Delay of %,d events, in ms:"
            + " p50 %.0f, p99 %.0f, max %.0f%n",
        SUBSCRIBERS, VIEWS, delays.size(), percentile(50), percentile(99), percentile(100));
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    List<String> histogram =
        Programs.run(jcmd, "" + watched.pid(), "GC.class_histogram").lines().toList();
    String total = histogram.get(histogram.size() - 1);
    System.out.printf(
        "Live heap with all connected: %d MB%n",
        Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) >> 20);
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
  }

  private void subscribe(int port) throws IOException {
    SocketChannel channel =
        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    channel.write(
        US_ASCII.encode(
            "GET /v1/live?id=busy HTTP/1.1\r\nHost: tally\r\nAuthorization: Bearer %s\r\n\r\n"
                .formatted(TallyProcess.KEY)));
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Stream());
  }

  /** A view's time is when it was due, so a writer that is held up hides no delay. */
  private void sendViews(String url) {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest view =
        HttpRequest.newBuilder(URI.create(url + "/v1/contents/busy/views"))
            .header("Authorization", "Bearer " + TallyProcess.KEY)
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    long began = System.nanoTime();
    for (int count = 1; count <= VIEWS; count++) {
      long due = began + TimeUnit.SECONDS.toNanos(count) / VIEWS_PER_SECOND;
      LockSupport.parkNanos(due - System.nanoTime());
      sentAt.set(count, due);
      // A view that fails shows as a last count that nobody sees.
      var unused = client.sendAsync(view, HttpResponse.BodyHandlers.discarding());
    }
  }

  private void readUntilAllHave(int count, int seconds) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    for (int waiting = SUBSCRIBERS; waiting > 0; selector.selectedKeys().clear()) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(waiting + " subscribers never saw " + count + " views");
      }
      selector.select(1000);
      for (SelectionKey key : selector.selectedKeys()) {
        Stream stream = (Stream) key.attachment();
        boolean behind = stream.seen < count;
        read((SocketChannel) key.channel(), stream);
        waiting -= behind && stream.seen == count ? 1 : 0;
      }
    }
  }

  private void read(SocketChannel channel, Stream stream) throws IOException {
    if (channel.read(buffer.clear()) < 0) {
      throw new IOException("the node closed a stream");
    }
    long now = System.nanoTime();
    String text = stream.unread + US_ASCII.decode(buffer.flip());
    int end = 0;
    for (Matcher count = COUNT.matcher(text); count.find(); end = count.end()) {
      if (stream.seen >= WARM_UP_VIEWS) {
        delays.add(now - sentAt.get(stream.seen + 1));
      }
      stream.seen = Integer.parseInt(count.group(1));
    }
    stream.unread = text.substring(end);
  }

  private double percentile(int percent) {
    return delays.getLong((int) ((delays.size() - 1L) * percent / 100)) / 1e6;
  }
}
