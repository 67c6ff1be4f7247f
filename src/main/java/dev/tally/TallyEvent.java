package dev.tally;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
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

  /** Changes a counter. */
  static Add add(String content, String counter, long by) {
    return new Add(content, counter, by, null, null);
  }

  /** Changes nothing until it is given a title, tags or whether it is hidden. */
  static Describe describe(String content) {
    return new Describe(content, null, null, null, null);
  }

  String content();

  /** Its name in a batch. */
  String type();

  <R> R match(
      Function<View, R> view,
      Function<Like, R> like,
      Function<Add, R> add,
      Function<Describe, R> describe);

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
    @Override
    public String type() {
      return "view";
    }

    @Override
    public <R> R match(
        Function<View, R> view,
        Function<Like, R> like,
        Function<Add, R> add,
        Function<Describe, R> describe) {
      return view.apply(this);
    }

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

  record Add(String content, String counter, long by, @Nullable Instant at, @Nullable String key)
      implements TallyEvent {
    @Override
    public String type() {
      return "add";
    }

    @Override
    public <R> R match(
        Function<View, R> view,
        Function<Like, R> like,
        Function<Add, R> add,
        Function<Describe, R> describe) {
      return add.apply(this);
    }

    public Add withTime(Instant time) {
      return new Add(content, counter, by, time, key);
    }

    public Add withKey(String idempotencyKey) {
      return new Add(content, counter, by, at, idempotencyKey);
    }
  }

  /** A part that is null stays as it is. */
  record Describe(
      String content,
      @Nullable String title,
      @Nullable List<String> tags,
      @Nullable Boolean hidden,
      @Nullable String key)
      implements TallyEvent {
    @Override
    public String type() {
      return "describe";
    }

    @Override
    public <R> R match(
        Function<View, R> view,
        Function<Like, R> like,
        Function<Add, R> add,
        Function<Describe, R> describe) {
      return describe.apply(this);
    }

    /** An empty one removes it. */
    public Describe withTitle(String text) {
      return new Describe(content, text, tags, hidden, key);
    }

    public Describe withTags(List<String> all) {
      return new Describe(content, title, List.copyOf(all), hidden, key);
    }

    public Describe withHidden(boolean fromRankings) {
      return new Describe(content, title, tags, fromRankings, key);
    }

    @Override
    public @Nullable Instant at() {
      return null;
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
    @Override
    public String type() {
      return liked ? "like" : "unlike";
    }

    @Override
    public <R> R match(
        Function<View, R> view,
        Function<Like, R> like,
        Function<Add, R> add,
        Function<Describe, R> describe) {
      return like.apply(this);
    }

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
