package dev.tally.model;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One site or kind of content, and its counting rules.
 *
 * @param generation how many spaces of this name were deleted before it
 * @param kinds those of its choices too
 * @param urlIds whether every spelling of a page's URL is one content id
 * @param params the only query parameters that such an id keeps; null for all but the trackers
 */
public record Space(
    String name,
    long generation,
    Cooldown cooldown,
    ZoneId timezone,
    List<String> kinds,
    boolean urlIds,
    @Nullable List<String> params,
    List<Choice> choices,
    List<String> counters,
    Trending trending) {
  public static final String DEFAULT = "default";

  public Space(
      String name, Cooldown cooldown, ZoneId timezone, List<String> kinds, boolean urlIds) {
    this(name, 0, cooldown, timezone, kinds, urlIds, null, List.of(), List.of(), Trending.DEFAULT);
  }

  /** One life of a name. Each has rows and a journal of its own, so a later one starts empty. */
  public record Id(String name, long generation) {
    /** In no name. */
    private static final char SEPARATOR = '~';

    public static Id ofStored(String stored) {
      int at = stored.indexOf(SEPARATOR);
      return at < 0
          ? new Id(stored, 0)
          : new Id(stored.substring(0, at), Long.parseLong(stored.substring(at + 1)));
    }

    public String stored() {
      return generation == 0 ? name : name + SEPARATOR + generation;
    }
  }

  public Id id() {
    return new Id(name, generation);
  }

  /** Its name in the store and the journal. */
  public String storedName() {
    return id().stored();
  }

  public Space inGeneration(long next) {
    return new Space(
        name, next, cooldown, timezone, kinds, urlIds, params, choices, counters, trending);
  }

  public static Problem unknown(String name) {
    return new Problem(
        404,
        "space "
            + Ascii.truncate(name, 70, "...")
            + " is not declared; add it in the dashboard, with PUT /v1/spaces or in the settings. One that was just added reaches every node within five seconds");
  }

  /** False for a space that only the store's rows tell of. */
  public boolean hasRules() {
    return !kinds.isEmpty();
  }

  /** The space's own string for a kind, so that events share it. A refusal names the field. */
  public String kind(String field, String kind) {
    return find(field, "kinds", kinds, kind);
  }

  /** The kinds that are in no choice. */
  public List<String> plainKinds() {
    return kinds.stream()
        .filter(kind -> choices.stream().noneMatch(choice -> choice.kinds().contains(kind)))
        .toList();
  }

  public String counter(String field, String counter) {
    return find(field, "counters", counters, counter);
  }

  private static String find(String field, String what, List<String> declared, String name) {
    int index = declared.indexOf(name);
    if (index < 0) {
      throw Problem.invalid(
          field
              + " must be one of this space's "
              + what
              + (declared.isEmpty()
                  ? ", and it declares none"
                  : ": " + String.join(", ", declared)));
    }
    return declared.get(index);
  }

  public int measureCount() {
    return kinds.size() + choices.size() + counters.size();
  }

  public boolean declares(String name) {
    return kinds.contains(name) || counters.contains(name) || choice(name).isPresent();
  }

  public Optional<Choice> choice(String name) {
    return choices.stream().filter(choice -> choice.name().equals(name)).findAny();
  }

  /** The measure of a label, a kind, a counter or a choice. A refusal names the field. */
  public Measure measure(String field, String name) {
    Optional<Measure> known = Measure.column(name).or(() -> choice(name).map(Choice::measure));
    if (known.isPresent() || kinds.contains(name)) {
      return known.orElseGet(() -> Measure.ofKind(name));
    }
    List<String> all =
        Streams.concat(kinds.stream(), choices.stream().map(Choice::name), counters.stream())
            .toList();
    return Measure.ofCounter(
        find(field, all.equals(kinds) ? "kinds" : "kinds, choices or counters", all, name));
  }

  /** A measure's number, which for a choice is worked out from its kinds. */
  public long valueOf(Measure measure, Counts counts) {
    return measure.type() == Measure.Type.SCORE
        ? choice(measure.name()).map(choice -> choice.score(counts)).orElse(0L)
        : counts.get(measure);
  }

  public Moment momentOf(long at, long now) {
    return new Moment(
        dayOf(at), now - at > trending.horizonMillis() ? Moment.NO_QUARTER : Moment.quarterOf(at));
  }

  /** The epoch day, in this space's zone, of a time in epoch milliseconds. */
  public int dayOf(long at) {
    return dayOf(at, timezone);
  }

  public static int dayOf(long at, ZoneId zone) {
    int offsetSeconds = zone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds();
    return (int) Math.floorDiv(at + offsetSeconds * 1000L, 86_400_000L);
  }
}
