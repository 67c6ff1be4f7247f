package dev.tally.browser;

import com.google.common.base.Suppliers;
import dev.tally.api.Answer;
import dev.tally.api.Json;
import dev.tally.model.Space;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One stream of server-sent events. At most one write is under way, so a slow client skips the
 * counts that it had no time for, and nothing queues up behind it.
 */
final class Subscriber {
  /** Keeps proxies from closing a quiet stream, and finds a client that has vanished. */
  private static final long HEARTBEAT_MILLIS = 20_000;

  private static final long STALL_MILLIS = 30_000;

  /** A content and its event, which is encoded once however many receive it. */
  record Frame(Answer.Content content, Supplier<Buffer> event) {
    static Frame of(Answer.Content content) {
      return new Frame(
          content,
          Suppliers.memoize(
              () -> Buffer.buffer("data: ").appendBytes(Json.write(content)).appendString("\n\n")));
    }
  }

  private final HttpConnection connection;
  private final HttpServerResponse response;
  private final Space space;
  private final List<String> ids;
  private final Answer.@Nullable Content[] sent;
  private boolean writing;
  private long wroteAt;

  Subscriber(HttpServerRequest request, Space space, List<String> ids) {
    connection = request.connection();
    response = request.response();
    this.space = space;
    this.ids = ids;
    sent = new Answer.Content[ids.size()];
  }

  Space space() {
    return space;
  }

  List<String> ids() {
    return ids;
  }

  void open() {
    response
        .setChunked(true)
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store, no-transform")
        .putHeader("X-Accel-Buffering", "no");
    // Or a stopping node would wait for streams that never end. Browsers reconnect by themselves.
    connection.shutdownHandler(
        stopping -> {
          if (writing) {
            drop();
          } else {
            response.end();
          }
        });
  }

  /** Sends those of its contents that differ from what it last got. */
  void offer(Map<String, Frame> frames, long now) {
    if (response.closed() || response.ended()) {
      return;
    } else if (writing) {
      if (now - wroteAt >= STALL_MILLIS) {
        drop();
      }
      return;
    }
    Buffer events = null;
    for (int i = 0; i < sent.length; i++) {
      Frame frame = frames.get(ids.get(i));
      if (frame != null && !frame.content().equals(sent[i])) {
        sent[i] = frame.content();
        events = (events == null ? Buffer.buffer() : events).appendBuffer(frame.event().get());
      }
    }
    if (events != null || now - wroteAt >= HEARTBEAT_MILLIS) {
      writing = true;
      wroteAt = now;
      response
          .write(events == null ? Buffer.buffer(":\n\n") : events)
          .onComplete(written -> writing = false);
    }
  }

  /**
   * Every public way to close waits until the client has read what is queued, if need be for ever.
   */
  private void drop() {
    var unused = ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
