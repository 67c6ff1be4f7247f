package dev.tally.http;

import static io.vertx.core.Future.failedFuture;

import dev.tally.counter.node.Limits;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Reads request bodies, within a limit for each and one for all that a node holds at once. */
public final class RequestBodies {
  static final int MAX_BYTES = 16 << 20;

  /** A single event or lookup is never refused for the batches around it. */
  private static final int SMALL_BYTES = 4096;

  /** About the least JSON for an event. */
  private static final int BYTES_PER_EVENT = 40;

  private static final Problem TOO_LARGE =
      new Problem(413, "the body must be at most " + MAX_BYTES + " bytes");
  private static final Problem BUSY =
      Problem.unavailable("the service is full: too many large requests are arriving");
  private static final Problem BROKEN = Problem.invalid("the body ended early");

  private final long maxHeldBytes;
  private final long maxParsedBytes;
  private final AtomicLong held = new AtomicLong();

  /** Of the bodies that are parsed and wait for their answers. */
  private final AtomicLong parsed = new AtomicLong();

  public RequestBodies(long heapBytes) {
    maxHeldBytes = heapBytes / 16;
    maxParsedBytes = (long) Limits.forHeap(heapBytes).waiting() * BYTES_PER_EVENT;
  }

  static boolean hasBody(HttpServerRequest request) {
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    return length != null
        ? !length.equals("0")
        : request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
  }

  /**
   * The body counts as held until its use is over, since what was parsed from it lives as long.
   *
   * @param lingers whether its answer may wait for a flush, which says nothing of how busy the node
   *     is
   */
  <T> Future<T> read(HttpServerRequest request, boolean lingers, Function<byte[], Future<T>> use) {
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (length != null && Long.parseLong(length) > MAX_BYTES) {
      return failedFuture(TOO_LARGE);
    } else if (length != null && isSaturatedFor(Long.parseLong(length))) {
      return failedFuture(BUSY);
    } else if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      request.response().writeContinue();
    }
    Reading reading = new Reading();
    request
        .handler(reading::add)
        .endHandler(end -> reading.end())
        .exceptionHandler(failure -> reading.fail(BROKEN));
    return reading
        .body
        .future()
        .compose(body -> lingers ? use.apply(body) : parse(body, use))
        .andThen(done -> held.addAndGet(-reading.size));
  }

  private Problem beyondHeap() {
    return Problem.unavailable(
        "this node's heap has room for bodies of " + maxHeldBytes + " bytes; send smaller batches");
  }

  /** What the counters would refuse anyway is refused unparsed, so that overload stays cheap. */
  private boolean isSaturatedFor(long bytes) {
    return bytes > SMALL_BYTES && parsed.get() > maxParsedBytes;
  }

  private <T> Future<T> parse(byte[] body, Function<byte[], Future<T>> use) {
    int size = body.length;
    if (isSaturatedFor(size)) {
      return failedFuture(BUSY);
    }
    parsed.addAndGet(size);
    return Future.succeededFuture(body).compose(use).andThen(done -> parsed.addAndGet(-size));
  }

  private final class Reading {
    final Promise<byte[]> body = Promise.promise();
    final List<Buffer> parts = new ArrayList<>();
    int size;

    void add(Buffer part) {
      if (body.future().isComplete()) {
        return;
      }
      size += part.length();
      parts.add(part);
      if ((held.addAndGet(part.length()) > maxHeldBytes && size > SMALL_BYTES)
          || size > MAX_BYTES) {
        fail(size > MAX_BYTES ? TOO_LARGE : size > maxHeldBytes ? beyondHeap() : BUSY);
      }
    }

    void fail(Problem problem) {
      parts.clear();
      body.tryFail(problem);
    }

    void end() {
      if (body.future().isComplete()) {
        return;
      }
      byte[] bytes = new byte[size];
      int at = 0;
      for (Buffer part : parts) {
        part.getBytes(bytes, at);
        at += part.length();
      }
      parts.clear();
      body.complete(bytes);
    }
  }
}
