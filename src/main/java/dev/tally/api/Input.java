package dev.tally.api;

import com.google.common.primitives.Doubles;
import dev.tally.command.Command;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.model.Description;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ValueRange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request's fields, read by its space's rules.
 *
 * @param reach its key's, which has the space unless the operation spans spaces
 * @param stranger whether it came without a key
 * @param now the clock's time, in epoch milliseconds
 */
public record Input(
    Api api,
    CounterClient client,
    Fields fields,
    Space space,
    Reach reach,
    boolean stranger,
    long now) {
  public static final int MAX_AGENT_CHARS = 2048;

  /** A view and a like may come from one template, so each takes the other's fields. */
  private static final Set<String> OF_VIEWS_AND_LIKES =
      Set.of("type", "content", "user", "kind", "ip", "agent", "at", "key");

  private static final Map<String, Set<String>> EVENT_FIELDS =
      Map.of(
          "view",
          OF_VIEWS_AND_LIKES,
          "like",
          OF_VIEWS_AND_LIKES,
          "unlike",
          OF_VIEWS_AND_LIKES,
          "add",
          Set.of("type", "content", "counter", "by", "at", "key"),
          "describe",
          Set.of("type", "content", "title", "tags", "hidden", "key"));

  /** Those of an event of any type. */
  private static final Set<String> ANY_EVENT_FIELD =
      EVENT_FIELDS.values().stream().flatMap(Set::stream).collect(Collectors.toUnmodifiableSet());

  private static final int MAX_IDS = 200;
  private static final int MAX_KEY_BYTES = 256;

  private static final long MAX_ADDED = 1_000_000_000;
  private static final int MAX_TAGS = 16;
  private static final int MAX_TAG_BYTES = 128;
  private static final long MAX_AHEAD_MILLIS = 60_000;

  /** As seconds this is in the year 5138, and as milliseconds in 1973. */
  private static final double LEAST_MILLIS = 1e11;

  public Input(
      Api api, CounterClient client, Fields fields, Space space, Reach reach, boolean stranger) {
    this(api, client, fields, space, reach, stranger, api.clock().millis());
  }

  /** For an operation that spans spaces: the one that is named, or else all in reach. */
  Reach spaces() {
    return fields.has("space") ? Reach.of(space.name()) : reach;
  }

  Input within(Fields item) {
    return new Input(api, client, item, space, reach, stranger, now);
  }

  <R> Future<R> send(Command<R> command) {
    return client.send(command);
  }

  /** From a repeated {@code id}, or a list {@code ids}. */
  public List<String> ids() {
    if (!fields.has("id") && !fields.has("ids")) {
      throw Problem.invalid("id, or a list of ids, is required");
    } else if (fields.has("id") && fields.has("ids")) {
      throw Problem.invalid("id and ids must not be given together");
    }
    String name = fields.has("ids") ? "ids" : "id";
    List<String> ids = fields.texts(name);
    if (ids.size() > MAX_IDS) {
      throw Problem.invalid(name + " must be at most " + MAX_IDS + " ids");
    }
    return ids.stream().map(id -> Ids.content(space, name, id)).toList();
  }

  /** A route calls it id, and an event content. */
  public String content() {
    Object id = fields.value("id");
    Object content = fields.value("content");
    if (id == null && content == null) {
      throw Problem.invalid("content or id is required");
    } else if (id != null && content != null && !Fields.agree(id, content)) {
      throw Problem.invalid("id and content are two names of one field, and must not differ");
    }
    return content(id != null ? "id" : "content");
  }

  String content(String name) {
    return Ids.content(space, name, fields.requiredText(name));
  }

  @Nullable String user() {
    String user = fields.text("user");
    return user == null ? null : Ids.user("user", user);
  }

  String requiredUser() {
    return Ids.user("user", fields.requiredText("user"));
  }

  public String kind() {
    return space.kind(
        "kind", Objects.requireNonNullElse(fields.text("kind"), Measure.LIKES.name()));
  }

  Event view() {
    String user = fields.filledText("user");
    String ip = fields.filledText("ip");
    String agent = Objects.requireNonNullElse(fields.text("agent"), "");
    if (agent.length() > MAX_AGENT_CHARS) {
      throw Problem.invalid("agent must be at most " + MAX_AGENT_CHARS + " characters");
    }
    return Event.view(
        content(),
        user == null ? null : Ids.user("user", user),
        ip == null ? null : Ids.user("ip", ip),
        agent,
        at(),
        key());
  }

  Event.Wish wish(boolean liked) {
    return new Event.Wish(content(), requiredUser(), kind(), liked, at(), key());
  }

  Event event() {
    String type = fields.requiredText("type");
    fields.refuseOthers(EVENT_FIELDS.getOrDefault(type, ANY_EVENT_FIELD));
    return switch (type) {
      case "view" -> view();
      case "like" -> wish(true);
      case "unlike" -> wish(false);
      case "add" -> add("counter");
      case "describe" -> new Event.Describe(describe(), key());
      default -> throw Problem.invalid("type must be view, like, unlike, add or describe");
    };
  }

  Event.Add add(String counterField) {
    return new Event.Add(
        content(),
        space.counter(counterField, fields.requiredText(counterField)),
        fields.number("by", 1, -MAX_ADDED, MAX_ADDED),
        at(),
        key());
  }

  /** A null title, or an empty one, removes it. */
  Edit.Describe describe() {
    String title = fields.isNull("title") ? "" : fields.text("title");
    Edit.Describe describe =
        new Edit.Describe(
            content(),
            fields.has("tags") ? tags() : null,
            title == null || title.isEmpty()
                ? title
                : Ids.text("title", title, Description.MAX_TITLE_BYTES),
            fields.has("hidden") ? fields.flag("hidden") : null);
    if (describe.tags() == null && describe.title() == null && describe.hidden() == null) {
      throw Problem.invalid("title, tags or hidden is required");
    }
    return describe;
  }

  /** Nobody can act as an anonymous liker here, but one that a list shows can be named. */
  String listedUser() {
    String user = fields.requiredText("user");
    Ids.user("user", user.startsWith(Ids.ANONYMOUS) ? user.substring(1) : user);
    return user;
  }

  @Nullable String tag() {
    String tag = fields.text("tag");
    return tag == null ? null : tag("tag", tag);
  }

  private @Nullable String key() {
    String key = fields.text("key");
    return key == null ? null : Ids.text("key", key, MAX_KEY_BYTES);
  }

  private long at() {
    Object value = fields.value("at");
    if (value == null) {
      return Event.UNDATED;
    }
    long at = millis(value);
    if (at < 0 || at > now + MAX_AHEAD_MILLIS) {
      throw Problem.invalid("at must be from 1970 to at most a minute ahead");
    }
    return at;
  }

  private static long millis(Object value) {
    Object time =
        value instanceof String text && text.indexOf(':') < 0 ? Doubles.tryParse(text) : value;
    if (time instanceof Number number && !Double.isNaN(number.doubleValue())) {
      return number.doubleValue() < LEAST_MILLIS
          ? Math.round(number.doubleValue() * 1000)
          : number.longValue();
    }
    try {
      return OffsetDateTime.parse(value.toString()).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw Problem.invalid(
          "at must be RFC 3339, such as 2027-01-02T09:00:00Z, or epoch seconds or milliseconds");
    }
  }

  int today() {
    return space.dayOf(now);
  }

  /** An epoch day. */
  int day(String name, int fallback) {
    String text = fields.text(name);
    if (text == null) {
      return fallback;
    }
    try {
      long day = LocalDate.parse(text).toEpochDay();
      return ValueRange.of(Period.FIRST_DAY, Period.LAST_DAY)
          .checkValidIntValue(day, ChronoField.EPOCH_DAY);
    } catch (DateTimeException e) {
      throw Problem.invalid(name + " must be a date from 1970 to 9999, such as 2027-01-02");
    }
  }

  int limit() {
    return (int) fields.number("limit", 50, 1, 1000);
  }

  List<String> tags() {
    if (fields.list("tags").size() > MAX_TAGS) {
      throw Problem.invalid("tags must be at most " + MAX_TAGS);
    }
    return fields.texts("tags").stream().map(tag -> tag("tags", tag)).distinct().toList();
  }

  static String tag(String name, String tag) {
    return Ids.text(name, tag, MAX_TAG_BYTES);
  }
}
