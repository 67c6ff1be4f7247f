package dev.tally;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something to count, such as {@code TallyEvent.like("77", "10").withKind("bookmark")}. */
public sealed interface TallyEvent {
  /** With no viewer, it always counts and is no visitor. */
  static View view(String content) {
    return new View(content, null, null, null, null, null);
  }

  static Like like(String content, String user) {
    return new Like(content, user, true, null, null, null);
  }

  static Like unlike(String content, String user) {
    return new Like(content, user, false, null, null, null);
  }

  String content();

  /** When it happened, if not just now. */
  @Nullable Instant at();

  /** Makes a repeat of the event change nothing, for at least 24 hours. */
  @Nullable String key();

  record View(
      String content,
      @Nullable String user,
      @Nullable String ip,
      @Nullable String agent,
      @Nullable Instant at,
      @Nullable String key)
      implements TallyEvent {
    public View byUser(String viewer) {
      return new View(content, viewer, ip, agent, at, key);
    }

    /** By someone who is not logged in. A crawler's agent makes it count as nothing. */
    public View byVisitor(String address, @Nullable String userAgent) {
      return new View(content, user, address, userAgent, at, key);
    }

    public View withTime(Instant time) {
      return new View(content, user, ip, agent, time, key);
    }

    public View withKey(String idempotencyKey) {
      return new View(content, user, ip, agent, at, idempotencyKey);
    }
  }

  /**
   * @param liked false for an unlike
   */
  record Like(
      String content,
      String user,
      boolean liked,
      @Nullable String kind,
      @Nullable Instant at,
      @Nullable String key)
      implements TallyEvent {
    public Like withKind(String declaredKind) {
      return new Like(content, user, liked, declaredKind, at, key);
    }

    public Like withTime(Instant time) {
      return new Like(content, user, liked, kind, time, key);
    }

    public Like withKey(String idempotencyKey) {
      return new Like(content, user, liked, kind, at, idempotencyKey);
    }
  }
}
