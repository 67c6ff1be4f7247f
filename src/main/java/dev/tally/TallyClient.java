package dev.tally;

import dev.tally.api.Answer;
import dev.tally.api.Fields;
import dev.tally.api.Json;
import dev.tally.api.Operation;
import dev.tally.bus.CallRouter;
import dev.tally.bus.Changed;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.json.JsonObject;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Calls a {@link TallyVerticle} in this Vert.x or elsewhere on its clustered bus. A client holds no
 * resources, and any thread may use it. Its futures complete on the caller's context, and fail with
 * a {@link Problem} whose status is the one that HTTP would give.
 */
public final class TallyClient {
  private final CallRouter router;
  private final @Nullable String space;

  private TallyClient(CallRouter router, @Nullable String space) {
    this.router = router;
    this.space = space;
  }

  public static TallyClient create(Vertx vertx) {
    return create(vertx, "tally");
  }

  /** For a Tally with this {@code address} setting. */
  public static TallyClient create(Vertx vertx, String address) {
    return new TallyClient(new CallRouter(vertx, address), null);
  }

  /** A client for this space. Without one, calls go to the default space. */
  public TallyClient space(String name) {
    return new TallyClient(router, name);
  }

  public Future<Answer.Liked> like(String content, String user) {
    return count(TallyEvent.like(content, user));
  }

  public Future<Answer.Liked> unlike(String content, String user) {
    return count(TallyEvent.unlike(content, user));
  }

  public Future<Answer.Viewed> view(String content, String user) {
    return count(TallyEvent.view(content).byUser(user));
  }

  public Future<Answer.Liked> count(TallyEvent.Like like) {
    Operation operation = like.liked() ? Operation.LIKE : Operation.UNLIKE;
    return call(operation, Requests.like(like), Answer.Liked.class);
  }

  public Future<Answer.Viewed> count(TallyEvent.View view) {
    return call(Operation.VIEW, Requests.view(view), Answer.Viewed.class);
  }

  public Future<Answer.Added> count(TallyEvent.Add add) {
    return call(Operation.ADD, Requests.add(add, "name"), Answer.Added.class);
  }

  public Future<Answer.Added> add(String content, String counter, long by) {
    return count(TallyEvent.add(content, counter, by));
  }

  public Future<Answer.Content> describe(TallyEvent.Describe describe) {
    return call(Operation.DESCRIBE, Requests.describe(describe), Answer.Content.class);
  }

  /** Up to 10,000, in order. An invalid one gets an error as its result, and the rest apply. */
  public Future<Answer.Results> events(List<? extends TallyEvent> events) {
    Fields fields = new Fields().add("events", Requests.events(events));
    return call(Operation.EVENTS, fields, Answer.Results.class);
  }

  public Future<Answer.Content> content(String id) {
    return content(id, null);
  }

  /** With a user, the answer says whether they like it. */
  public Future<Answer.Content> content(String id, @Nullable String user) {
    return call(Operation.CONTENT, Requests.content(id).add("user", user), Answer.Content.class);
  }

  /** Up to 200 contents, in the order asked. */
  public Future<Answer.Contents> lookup(List<String> ids, @Nullable String user) {
    return lookup(ids, user, 0, null);
  }

  /**
   * With up to 10 of each one's newest likers.
   *
   * @param kind of those likers; null for like
   */
  public Future<Answer.Contents> lookup(
      List<String> ids, @Nullable String user, int recent, @Nullable String kind) {
    Fields fields =
        new Fields()
            .add("ids", Requests.texts(ids))
            .add("user", user)
            .add("recent", recent)
            .add("kind", kind);
    return call(Operation.LOOKUP, fields, Answer.Contents.class);
  }

  /**
   * Who likes a content, newest first.
   *
   * @param kind null for like
   * @param cursor the last page's {@code next}, or null for the first page
   */
  public Future<Answer.Likers> likers(
      String content, @Nullable String kind, int limit, @Nullable String cursor) {
    Fields fields = Requests.page(limit, cursor).add("content", content).add("kind", kind);
    return call(Operation.LIKERS, fields, Answer.Likers.class);
  }

  /** What a user likes, paged as {@link #likers}. */
  public Future<Answer.Likes> likes(
      String user, @Nullable String kind, int limit, @Nullable String cursor) {
    Fields fields = Requests.page(limit, cursor).add("user", user).add("kind", kind);
    return call(Operation.LIKES, fields, Answer.Likes.class);
  }

  public Future<Answer.Top> top(Ranking ranking, int limit) {
    return top(ranking, limit, 0);
  }

  public Future<Answer.Top> top(Ranking ranking, int limit, int offset) {
    Fields fields = Requests.ranking(ranking).add("limit", limit).add("offset", offset);
    return call(Operation.TOP, fields, Answer.Top.class);
  }

  public Future<Answer.Hottest> trending(
      @Nullable String tag, @Nullable String prefix, int limit, int offset) {
    Fields fields =
        new Fields()
            .add("tag", tag)
            .add("prefix", prefix)
            .add("limit", limit)
            .add("offset", offset);
    return call(Operation.TRENDING, fields, Answer.Hottest.class);
  }

  /** Tags by the all-time sum of their contents, or by {@code contents}, their number. */
  public Future<Answer.Tags> topTags(String by, @Nullable String prefix, int limit, int offset) {
    Fields fields =
        new Fields().add("by", by).add("prefix", prefix).add("limit", limit).add("offset", offset);
    return call(Operation.TOP_TAGS, fields, Answer.Tags.class);
  }

  /** Contents whose id or title holds the text, most viewed first. */
  public Future<Answer.Found> search(String text, int limit) {
    return call(
        Operation.SEARCH, new Fields().add("q", text).add("limit", limit), Answer.Found.class);
  }

  /** The likes that were given since the cursor and still stand. An empty page means up to date. */
  public Future<Answer.Feed> newLikes(int limit, @Nullable String cursor) {
    return call(Operation.NEW_LIKES, Requests.page(limit, cursor), Answer.Feed.class);
  }

  /** The last 48. */
  public Future<Answer.LastHours> hours(String content) {
    return call(Operation.CONTENT_HOURS, Requests.content(content), Answer.LastHours.class);
  }

  public Future<Answer.LastHours> hours() {
    return call(Operation.HOURS, new Fields(), Answer.LastHours.class);
  }

  public Future<Answer.Totals> tagTotals(String tag) {
    return call(Operation.TOTALS, new Fields().add("tag", tag), Answer.Totals.class);
  }

  /** Up to 90. */
  public Future<Answer.Days> tagDays(String tag, @Nullable LocalDate from, @Nullable LocalDate to) {
    return call(Operation.DAYS, Requests.dates(from, to).add("tag", tag), Answer.Days.class);
  }

  /** Replaces a content's tags. */
  public Future<Answer.Content> tags(String content, List<String> tags) {
    Fields fields = Requests.content(content).add("tags", Requests.texts(tags));
    return call(Operation.TAGS, fields, Answer.Content.class);
  }

  /** Both days included; without them, the last 30. */
  public Future<Answer.Days> days(
      String content, @Nullable LocalDate from, @Nullable LocalDate to) {
    return call(
        Operation.CONTENT_DAYS,
        Requests.dates(from, to).add("content", content),
        Answer.Days.class);
  }

  /** The whole space's days. */
  public Future<Answer.Days> days(@Nullable LocalDate from, @Nullable LocalDate to) {
    return call(Operation.DAYS, Requests.dates(from, to), Answer.Days.class);
  }

  public Future<Answer.Totals> totals() {
    return call(Operation.TOTALS, new Fields(), Answer.Totals.class);
  }

  /** What changed since the cursor, or without one everything. An empty page means up to date. */
  public Future<Answer.Changes> changes(int limit, @Nullable String cursor) {
    return call(Operation.CHANGES, Requests.page(limit, cursor), Answer.Changes.class);
  }

  /**
   * Hears, soon after each flush, what it changed: in every space, unless this client names one.
   * Only a Tally in this Vert.x is heard. Unregister the consumer to stop.
   */
  public MessageConsumer<?> onChanged(Handler<Changed> handler) {
    return router.onChanged(
        changed -> {
          if (space == null || space.equals(changed.space())) {
            handler.handle(changed);
          }
        });
  }

  public Future<Answer.Spaces> spaces() {
    return call(Operation.SPACES, new Fields(), Answer.Spaces.class);
  }

  /**
   * Makes a space, or replaces its rules.
   *
   * @param rules as under {@code spaces} in the settings. A secret that is left out stays.
   */
  public Future<Answer.Rules> putSpace(String name, JsonObject rules) {
    return Future.succeededFuture(rules)
        .compose(
            json ->
                call(
                    Operation.PUT_SPACE,
                    Json.read(json.toBuffer().getBytes()).merge("name", name),
                    Answer.Rules.class));
  }

  /** Deletes a space and all that it holds. */
  public Future<Void> deleteSpace(String name) {
    return call(Operation.DELETE_SPACE, new Fields().add("name", name), Answer.Done.class)
        .mapEmpty();
  }

  /** Stores what was acknowledged before now: in every space, unless this client names one. */
  public Future<Void> flush() {
    return call(Operation.FLUSH, new Fields(), Answer.Done.class).mapEmpty();
  }

  public Future<Answer.Content> baseline(String content, Baseline baseline) {
    Fields fields = Requests.baseline(baseline).add("content", content);
    return call(Operation.CONTENT_BASELINE, fields, Answer.Content.class);
  }

  /** The space's own baseline, which its totals include beside its contents'. */
  public Future<Answer.Totals> baseline(Baseline baseline) {
    return call(Operation.BASELINE, Requests.baseline(baseline), Answer.Totals.class);
  }

  /** Moves a content's likes, counts, baseline and days to another, and answers with that. */
  public Future<Answer.Content> merge(String content, String into) {
    return call(Operation.MERGE, Requests.content(content).add("into", into), Answer.Content.class);
  }

  public Future<Void> delete(String content) {
    return call(Operation.DELETE, Requests.content(content), Answer.Done.class).mapEmpty();
  }

  /** Moves a user's likes to another, as at a login. */
  public Future<Void> mergeUser(String user, String into) {
    return call(
            Operation.MERGE_USER,
            new Fields().add("user", user).add("into", into),
            Answer.Done.class)
        .mapEmpty();
  }

  /** A page of a user's likes of every kind: in every space, unless this client names one. */
  public Future<Answer.OfUser> user(String user, @Nullable String cursor) {
    return call(
        Operation.USER, new Fields().add("user", user).add("cursor", cursor), Answer.OfUser.class);
  }

  /** Withdraws a user's likes and forgets them: in every space, unless this client names one. */
  public Future<Void> erase(String user) {
    return call(Operation.ERASE, new Fields().add("user", user), Answer.Done.class).mapEmpty();
  }

  /** How far the import of this name has got. */
  public Future<Answer.Progress> progress(String name) {
    return call(Operation.PROGRESS, new Fields().add("name", name), Answer.Progress.class);
  }

  /**
   * Applies one batch of an import together with its progress, once for each {@code from}.
   *
   * @param from how many lines were done before this batch
   * @param reached the lines done with it, and any digest of them that the importer wants back
   */
  public Future<Answer.Results> importEvents(
      String name, long from, Answer.Progress reached, List<? extends TallyEvent> events) {
    Fields batch = Requests.batch(name, from, reached).add("events", Requests.events(events));
    return call(Operation.IMPORT, batch, Answer.Results.class);
  }

  /** As {@link #importEvents}, for baselines by content. Results are in the map's order. */
  public Future<Answer.Results> importBaselines(
      String name, long from, Answer.Progress reached, Map<String, Baseline> baselines) {
    Fields batch =
        Requests.batch(name, from, reached).add("baselines", Requests.baselines(baselines));
    return call(Operation.IMPORT, batch, Answer.Results.class);
  }

  private <A extends Answer> Future<A> call(Operation operation, Fields fields, Class<A> type) {
    return router.call(operation, fields.add("space", space), type);
  }
}
