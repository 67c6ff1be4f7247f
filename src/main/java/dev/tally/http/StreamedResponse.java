package dev.tally.http;

import dev.tally.admin.Output;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.TimeUnit;

/** A response of any length, written no faster than its reader takes it. */
final class StreamedResponse implements Output {
  private static final Problem GONE = Problem.invalid("the caller went away");

  /** After this long, a space keeps the connection from being closed as idle. JSON ignores it. */
  private static final long MAX_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final HttpServerResponse response;
  private final String type;
  private Promise<Void> room = Promise.promise();
  private long wroteAt = System.nanoTime();

  StreamedResponse(HttpServerResponse response, String type) {
    this.response = response;
    this.type = type;
    response.closeHandler(closed -> room.tryFail(GONE));
  }

  @Override
  public Future<Void> write(byte[] lines) {
    if (response.closed()) {
      return Future.failedFuture(GONE);
    } else if (lines.length == 0 && System.nanoTime() - wroteAt < MAX_SILENCE_NANOS) {
      return Future.succeededFuture();
    } else if (!response.headWritten()) {
      response
          .setChunked(true)
          .putHeader(HttpHeaders.CONTENT_TYPE, type)
          .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    }
    wroteAt = System.nanoTime();
    // The write queue counts writes, not bytes, so wait for the socket to take each one.
    Promise<Void> taken = Promise.promise();
    room = taken;
    response
        .write(lines.length == 0 ? Buffer.buffer(" ") : Buffer.buffer(lines))
        .onComplete(taken::tryComplete, failure -> taken.tryFail(GONE));
    return taken.future();
  }
}
