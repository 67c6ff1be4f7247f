package dev.tally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.tally.counter.Content;
import dev.tally.counter.live.Effect;
import dev.tally.model.Choice;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes answers from what the counters know. */
public final class Answers {
  static final Problem KEY_REUSED =
      new Problem(
          422, "the idempotency key was used before for another event; nothing was changed");

  private static final Map<Outcome, Answer.Result> RESULTS = new EnumMap<>(Outcome.class);

  static {
    for (Outcome outcome : Outcome.values()) {
      RESULTS.put(
          outcome,
          switch (outcome) {
            case COUNTED, COOLDOWN, BOT, DUPLICATE ->
                new Answer.Result(outcome == Outcome.COUNTED, reason(outcome), null, null, null);
            case LIKED, UNLIKED, STILL_LIKED, STILL_UNLIKED ->
                new Answer.Result(null, null, outcome.changed(), null, null);
            case KEY_REUSED -> new Answer.Result(null, null, null, null, KEY_REUSED.detail());
            case EDITED -> new Answer.Result(null, null, null, null, null);
          });
    }
  }

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Answers() {}

  static Answer.Result result(Effect effect) {
    return effect.replaced() == null
        ? result(effect.outcome())
        : new Answer.Result(null, null, true, effect.replaced(), null);
  }

  static String since(Row.Liked like) {
    return TIME.format(Instant.ofEpochMilli(like.place().since()));
  }

  static List<Answer.Liker> likers(List<Row.Liked> likes) {
    return likes.stream().map(like -> new Answer.Liker(like.user(), since(like))).toList();
  }

  public static Answer.NewLike newLike(Row.Liked like) {
    return new Answer.NewLike(like.content(), like.user(), like.kind(), since(like));
  }

  static Answer.Result result(Outcome outcome) {
    return requireNonNull(RESULTS.get(outcome));
  }

  static @Nullable String reason(Outcome outcome) {
    return outcome == Outcome.COUNTED ? null : outcome.name().toLowerCase(Locale.ROOT);
  }

  public static Answer.Content content(Space space, Content content, boolean stale) {
    return content(space, content, null, stale);
  }

  static Answer.Content content(
      Space space, Content content, @Nullable List<Answer.Liker> recent, boolean stale) {
    Description description = content.description();
    Counts counts = content.counts();
    Set<String> liked = content.liked();
    return new Answer.Content(
        content.id(),
        counts.likes(),
        counts.views(),
        counts.visitors(),
        liked == null ? null : liked.contains(Measure.LIKES.name()),
        kinds(space, counts, liked),
        choices(space, counts, liked),
        counters(space, counts),
        description.tags().isEmpty() ? null : description.tags(),
        Strings.emptyToNull(description.title()),
        onlyTrue(description.hidden()),
        recent,
        onlyTrue(stale));
  }

  static Answer.Totals totals(Space space, Counts counts, @Nullable Long contents, boolean stale) {
    return new Answer.Totals(
        counts.views(),
        counts.visitors(),
        counts.likes(),
        kinds(space, counts, null),
        choices(space, counts, null),
        counters(space, counts),
        contents,
        onlyTrue(stale));
  }

  static @Nullable Map<String, Answer.Votes> choices(
      Space space, Counts counts, @Nullable Set<String> liked) {
    return byName(
        space.choices(),
        Choice::name,
        choice ->
            new Answer.Votes(
                choice.count(counts),
                choice.score(counts),
                liked == null
                    ? null
                    : liked.stream().filter(choice.kinds()::contains).findAny().orElse("")));
  }

  static @Nullable Map<String, Long> counters(Space space, Counts counts) {
    return byName(space.counters(), name -> name, name -> counts.get(Measure.ofCounter(name)));
  }

  /** In their order; null if there are none. */
  public static <T, V> @Nullable Map<String, V> byName(
      List<T> declared, Function<T, String> name, Function<T, V> value) {
    return declared.isEmpty()
        ? null
        : declared.stream().collect(ImmutableMap.toImmutableMap(name, value));
  }

  static @Nullable Map<String, Answer.Kind> kinds(
      Space space, Counts counts, @Nullable Set<String> liked) {
    Map<String, Answer.Kind> kinds = null;
    for (String kind : space.kinds()) {
      if (!Measure.ofKind(kind).hasColumn()) {
        kinds = kinds == null ? new LinkedHashMap<>() : kinds;
        kinds.put(
            kind,
            new Answer.Kind(
                counts.get(Measure.ofKind(kind)), liked == null ? null : liked.contains(kind)));
      }
    }
    return kinds;
  }

  static @Nullable Boolean onlyTrue(boolean flag) {
    return flag ? Boolean.TRUE : null;
  }
}
