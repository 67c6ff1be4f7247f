package dev.tally.browser;

import dev.tally.api.Answer;
import dev.tally.async.VertxInternals;
import dev.tally.model.Space;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stream of server-sent events. At most one write is under way, so a slow client skips the
 * counts that it had no time for, and nothing queues up behind it.
 */
final class Subscriber {
  /** Keeps proxies from closing a quiet stream, and finds a client that has vanished. */
  private static final long HEARTBEAT_MILLIS = 20_000;

  private static final long STALL_MILLIS = 30_000;

  /** A content and its event, which is encoded once for each audience however many receive it. */
  static final class Frame {
    private final Answer.Content content;
    private final Map<Audience, Buffer> events = new EnumMap<>(Audience.class);

    Frame(Answer.Content content) {
      this.content = content;
    }

    Buffer event(Audience audience) {
      return events.computeIfAbsent(audience, this::encode);
    }

    private Buffer encode(Audience audience) {
      return Buffer.buffer("data: ").appendBytes(audience.json(content)).appendString("\n\n");
    }
  }

  private final HttpConnection connection;
  private final HttpServerResponse response;
  private final Space space;
  private final List<String> ids;
  private final Audience audience;
  private final @Nullable Frame[] sent;
  private boolean writing;
  private long wroteAt;

  Subscriber(HttpServerRequest request, Space space, List<String> ids, Audience audience) {
    connection = request.connection();
    response = request.response();
    this.space = space;
    this.ids = ids;
    this.audience = audience;
    sent = new Frame[ids.size()];
  }

  Space space() {
    return space;
  }

  List<String> ids() {
    return ids;
  }

  static HttpServerResponse withHeaders(HttpServerResponse response) {
    return response
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store, no-transform")
        .putHeader("X-Accel-Buffering", "no");
  }

  void open() {
    withHeaders(response).setChunked(true);
    // Or a stopping node would wait for streams that never end. Browsers reconnect by themselves.
    connection.shutdownHandler(stopping -> end());
  }

  void end() {
    if (writing) {
      VertxInternals.abort(connection);
    } else if (!response.ended() && !response.closed()) {
      response.end();
    }
  }

  /** Sends those of its contents that differ from what it last got. */
  void offer(Map<String, Frame> frames, long now) {
    if (response.closed() || response.ended()) {
      return;
    } else if (writing) {
      if (now - wroteAt >= STALL_MILLIS) {
        VertxInternals.abort(connection);
      }
      return;
    }
    Buffer events = null;
    for (int i = 0; i < sent.length; i++) {
      Frame frame = frames.get(ids.get(i));
      Frame last = sent[i];
      if (frame == null || (last != null && frame.content.equals(last.content))) {
        continue;
      }
      sent[i] = frame;
      Buffer event = frame.event(audience);
      // A change in what this audience does not see is no news to it.
      if (last == null || !event.equals(last.event(audience))) {
        events = (events == null ? Buffer.buffer() : events).appendBuffer(event);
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
}
