package dev.tally.api;

import static dev.tally.config.Scope.ADMIN;
import static dev.tally.config.Scope.READ;
import static dev.tally.config.Scope.WRITE;

import com.google.common.base.CaseFormat;
import dev.tally.config.Scope;
import dev.tally.model.Ids;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.Set;
import java.util.function.Function;

/** Every operation, once: its route, its bus address, its scope, its fields and what it does. */
@SuppressWarnings(
    "ImmutableEnumChecker") // The handlers are stateless, and the sets are unmodifiable.
public enum Operation {
  VIEW(
      "POST /v1/contents/{id}/views",
      WRITE,
      "id content user ip agent at key",
      input -> Writes.view(input, input.view())),
  LIKE(
      "PUT /v1/contents/{id}/likes/{user}",
      WRITE,
      "id content user kind at key",
      input -> Writes.wish(input, input.wish(true))),
  UNLIKE(
      "DELETE /v1/contents/{id}/likes/{user}",
      WRITE,
      "id content user kind at key",
      input -> Writes.wish(input, input.wish(false))),
  ADD("POST /v1/contents/{id}/counters/{name}", WRITE, "id content name by at key", Writes::add),
  CONTENT("GET /v1/contents/{id}", READ, "id content user recent kind", CountRequests::content),
  CONTENTS(
      "GET /v1/contents",
      READ,
      "id ids user recent kind",
      input -> CountRequests.withRecent(input, input.ids())),
  LOOKUP(
      "POST /v1/lookup",
      READ,
      "ids user recent kind",
      input -> CountRequests.withRecent(input, input.ids())),
  EVENTS("POST /v1/events", WRITE, "events", Writes::events),
  LIKERS("GET /v1/contents/{id}/likes", READ, "id content kind limit cursor", ListRequests::likers),
  LIKES("GET /v1/users/{user}/likes", READ, "user kind limit cursor", ListRequests::likes),
  TOP("GET /v1/top", READ, "by period from to tag prefix limit offset", RankingRequests::top),
  TRENDING("GET /v1/trending", READ, "tag prefix limit offset", RankingRequests::trending),
  TOP_TAGS("GET /v1/tags", READ, "by prefix limit offset", RankingRequests::tags),
  SEARCH("GET /v1/search", READ, "q limit", RankingRequests::search),
  NEW_LIKES("GET /v1/likes", READ, "limit cursor", ListRequests::feed),
  DESCRIBE(
      "PATCH /v1/contents/{id}",
      WRITE,
      "id content title tags hidden",
      input -> Edits.describe(input, input.describe())),
  TAGS("PUT /v1/contents/{id}/tags", WRITE, "id content tags", Edits::tags),
  CONTENT_DAYS(
      "GET /v1/contents/{id}/days",
      READ,
      "id content from to",
      input -> Series.days(input, Subject.content(input.content()))),
  DAYS("GET /v1/days", READ, "from to tag", Series::days),
  CONTENT_HOURS(
      "GET /v1/contents/{id}/hours",
      READ,
      "id content",
      input -> Series.hours(input, Subject.content(input.content()))),
  HOURS("GET /v1/hours", READ, "", input -> Series.hours(input, Subject.SPACE)),
  TOTALS("GET /v1/totals", READ, "tag", CountRequests::spaceOrTagTotals),
  CHANGES("GET /v1/changes", READ, "limit cursor", ListRequests::changes),
  SPACES("GET /v1/spaces", READ, "", SpaceRequests::list),
  PUT_SPACE("PUT /v1/spaces/{name}", ADMIN, SpaceRequests.FIELDS, SpaceRequests::put),
  DELETE_SPACE("DELETE /v1/spaces/{name}", ADMIN, "name", SpaceRequests::delete),
  FLUSH("POST /v1/flush", WRITE, "", Writes::flush),
  CONTENT_BASELINE(
      "PUT /v1/contents/{id}/baseline",
      ADMIN,
      "id content views visitors likes kinds counters date total",
      Edits::baseline),
  BASELINE(
      "PUT /v1/baseline",
      ADMIN,
      "views visitors likes kinds counters date total",
      Edits::spaceBaseline),
  MERGE("POST /v1/contents/{id}/merge", ADMIN, "id content into", Edits::merge),
  DELETE("DELETE /v1/contents/{id}", ADMIN, "id content", Edits::delete),
  MERGE_USER(
      "POST /v1/users/{user}/merge",
      WRITE,
      "user into",
      input ->
          Writes.mergeUser(
              input, input.listedUser(), Ids.user("into", input.fields().requiredText("into")))),
  USER("GET /v1/users/{user}", ADMIN, "user cursor", ListRequests::ofUser),
  ERASE("DELETE /v1/users/{user}", ADMIN, "user", Edits::erase),
  PROGRESS("GET /v1/imports/{name}", ADMIN, "name", Edits::progress),
  IMPORT(
      "POST /v1/imports/{name}",
      ADMIN,
      "name from lines digest events baselines",
      Edits::importBatch);

  private static final Set<String> VIEWER = Set.of("user", "ip", "agent");

  private final String method;
  private final String path;
  private final Scope scope;
  private final Set<String> fields;
  private final Function<Input, Future<? extends Answer>> handler;

  Operation(
      String route, Scope scope, String fields, Function<Input, Future<? extends Answer>> handler) {
    method = route.substring(0, route.indexOf(' '));
    path = route.substring(route.indexOf(' ') + 1);
    this.scope = scope;
    this.fields = Set.of((fields + " space").strip().split(" "));
    this.handler = handler;
  }

  public String method() {
    return method;
  }

  /** With parameters in braces, each a whole segment. */
  public String path() {
    return path;
  }

  public Scope scope() {
    return scope;
  }

  /** What a query, a JSON body or a message may hold. */
  public Set<String> fields() {
    return fields;
  }

  /** Whether a query may give this field several times. */
  public boolean repeats(String field) {
    return field.equals("ids") || (this == CONTENTS && field.equals("id"));
  }

  /**
   * Whether an empty value is an absent one, as forms and templates mean it. A write refuses it,
   * since a variable that was empty by mistake would widen a deletion or move a count.
   */
  public boolean mayBeEmpty(String field) {
    return scope == READ || method.equals("GET") || (this == VIEW && VIEWER.contains(field));
  }

  /** Whether it concerns more than the default space when it names none. */
  public boolean spansSpaces() {
    return switch (this) {
      case SPACES, PUT_SPACE, DELETE_SPACE, FLUSH, USER, ERASE -> true;
      // A new operation is then held to the default space, which a limited key cannot get past.
      default -> false;
    };
  }

  /** A merge of a million likers, or a flush of a full journal, may take minutes. */
  public boolean mayTakeLong() {
    return switch (this) {
      case VIEW, LIKE, UNLIKE, ADD, CONTENT, CONTENTS, LOOKUP, EVENTS -> false;
      // Being wrong about any other costs only a timer.
      default -> true;
    };
  }

  /** The last part of its bus address, and its name in metrics. */
  public String label() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
  }

  /** Throws a {@link Problem} if a field is invalid. */
  public Future<? extends Answer> serve(Input input) {
    return handler.apply(input);
  }
}
