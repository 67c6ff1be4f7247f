package dev.tally.api;

import static java.util.Objects.requireNonNull;

import dev.tally.config.SpaceSettings;
import dev.tally.counter.Content;
import dev.tally.model.Cooldown;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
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
                new Answer.Result(outcome == Outcome.COUNTED, reason(outcome), null, null);
            case LIKED, UNLIKED, STILL_LIKED, STILL_UNLIKED ->
                new Answer.Result(null, null, outcome.changed(), null);
            case KEY_REUSED -> new Answer.Result(null, null, null, KEY_REUSED.detail());
            case EDITED -> new Answer.Result(null, null, null, null);
          });
    }
  }

  private Answers() {}

  static Answer.Result result(Outcome outcome) {
    return requireNonNull(RESULTS.get(outcome));
  }

  static @Nullable String reason(Outcome outcome) {
    return outcome == Outcome.COUNTED ? null : outcome.name().toLowerCase(Locale.ROOT);
  }

  public static Answer.Content content(Space space, Content content, boolean stale) {
    Counts counts = content.counts();
    Set<String> liked = content.liked();
    return new Answer.Content(
        content.id(),
        counts.likes(),
        counts.views(),
        counts.visitors(),
        liked == null ? null : liked.contains(Measure.LIKES.name()),
        kinds(space, counts, liked),
        content.tags().isEmpty() ? null : content.tags(),
        onlyTrue(stale));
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

  static Answer.Rules rules(SpaceSettings settings) {
    Space space = settings.space();
    String cooldown =
        space.cooldown() instanceof Cooldown.After after ? spell(after.duration()) : "once";
    return new Answer.Rules(
        space.name(),
        cooldown,
        space.timezone().getId(),
        space.kinds(),
        space.urlIds() ? "url" : "exact",
        space.params(),
        settings.site().origins());
  }

  /** As the settings would have it. */
  private static String spell(Duration duration) {
    if (duration.toMillisPart() != 0) {
      return duration.toMillis() + "ms";
    }
    return duration.isZero()
        ? "0"
        : duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
