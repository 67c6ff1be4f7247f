package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.formats.JsonCells;
import dev.tally.imports.input.BadLine;
import dev.tally.text.Crawlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event or baseline, ready to send.
 *
 * <p>An import is recognised by the bytes of its items. A change in how they are written, even in
 * the order of a body's fields, makes every file that was imported before look new.
 *
 * @param cells the row that it came from, by which a row that was cut short is known later
 * @param ended as in {@link Line}
 * @param more whether the next item is of the same row, which the summary counts once
 */
@SuppressWarnings("ArrayRecordComponent") // Items are hashed by their bytes, and never compared.
record Item(
    long line, Body body, byte[] json, long at, List<String> cells, boolean ended, boolean more) {
  static final String CRAWL = "a crawler";
  static final long UNDATED = -1;
  private static final List<String> EVENT_FIELDS =
      List.of("type", "content", "user", "kind", "ip", "agent");

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  sealed interface Body {}

  record Wish(String type, String content, String user, String kind, long at) implements Body {}

  record View(String type, String content, String user, String ip, String agent, long at)
      implements Body {}

  record Baseline(
      String content,
      String date,
      @Nullable Long views,
      @Nullable Long likes,
      Map<String, Long> kinds,
      Map<String, Long> counters,
      List<String> tags,
      @Nullable Boolean total)
      implements Body {}

  static Item of(long line, Baseline body) {
    return new Item(line, body, json(body), UNDATED, List.of(), true, false);
  }

  static Item of(TableRow row, Body body, long at, boolean more) {
    return new Item(row.line(), body, json(body), at, row.meant(), row.cells().ended(), more);
  }

  /** The service asks the agent only of a view without a user. */
  boolean isCrawl() {
    return body instanceof View view
        && view.user.isEmpty()
        && !view.agent.isEmpty()
        && Crawlers.matches(view.agent);
  }

  boolean isUnlike() {
    return body instanceof Wish wish && wish.type.equals("unlike");
  }

  String cellText() {
    return String.join("\0", cells);
  }

  @Override
  public String toString() {
    return "line " + line + ": " + BadLine.printable(new String(json, UTF_8));
  }

  /** Events are many, and faster to write by hand. */
  static byte[] json(Body body) {
    if (body instanceof View view) {
      return event(view.at, view.type, view.content, view.user, "", view.ip, view.agent);
    } else if (body instanceof Wish wish) {
      return event(wish.at, wish.type, wish.content, wish.user, wish.kind);
    }
    try {
      // Straight to bytes, Jackson would escape an emoji.
      return JsonCells.JSON.writeValueAsString(body).getBytes(UTF_8);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] event(long at, String... values) {
    StringBuilder json = new StringBuilder(256);
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isEmpty()) {
        json.append(i == 0 ? "{\"" : ",\"").append(EVENT_FIELDS.get(i)).append("\":\"");
        JsonStringEncoder.getInstance().quoteAsString(values[i], json);
        json.append('"');
      }
    }
    if (at != UNDATED) {
      // The service takes a small number for seconds.
      boolean plain = at == 0 || at >= Times.FIRST_EPOCH_MILLIS;
      json.append(",\"at\":")
          .append(plain ? Long.toString(at) : "\"" + Instant.ofEpochMilli(at) + "\"");
    }
    return json.append('}').toString().getBytes(UTF_8);
  }
}
