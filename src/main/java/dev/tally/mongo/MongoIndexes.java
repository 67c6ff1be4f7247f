package dev.tally.mongo;

import static dev.tally.mongo.Documents.ROW;
import static dev.tally.mongo.Documents.doc;
import static dev.tally.mongo.Documents.inRow;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.streams.ReadStream;
import io.vertx.ext.mongo.AggregateOptions;
import io.vertx.ext.mongo.FindOptions;
import io.vertx.ext.mongo.MongoClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ordered reads in MongoDB. Each names its index, so that the planner never tries another. */
final class MongoIndexes implements Indexes {
  private static final String BY_ID = "_id_";

  private final MongoClient client;

  MongoIndexes(MongoClient client) {
    this.client = client;
  }

  @Override
  public Future<List<Rank>> top(String space, Measure measure, Period period, int limit) {
    String path = Documents.path(measure);
    JsonObject filter = ranked(space, measure).put(path, doc("$gt", 0));
    if (!period.equals(Period.ALL_TIME)) {
      filter.put("day", Documents.date(period));
    }
    // One more, since the space's own row is among them.
    FindOptions options =
        options(rankIndex(measure), doc(path, -1).put("id", 1), limit + 1)
            .setFields(inRow(doc("_id", 0).put("id", 1).put(path, 1)));
    return find(
            collection(period),
            filter,
            options,
            document -> rank(document.getJsonObject(ROW), measure))
        .map(ranks -> ranks.stream().filter(rank -> !rank.id().isEmpty()).limit(limit).toList());
  }

  @Override
  public Future<List<Rank>> sum(
      String space, Measure measure, Span span, Selection selection, int limit) {
    String path = Documents.path(measure);
    JsonObject filter =
        selection.match(
            prefix -> filter(space, measure, span, prefix), among -> filter(space, span, among));
    JsonArray pipeline =
        JsonArray.of(
            doc("$match", inRow(filter)),
            // This keeps the group out of the slot-based engine, which spills it and takes three
            // times as long.
            doc("$replaceWith", doc("id", "$row.id").put("count", "$row." + path)),
            doc("$group", doc("_id", "$id").put("count", doc("$sum", "$count"))),
            doc(
                "$match",
                doc("count", doc("$gt", 0)).put("_id", doc("$ne", Subject.SPACE.storedId()))),
            doc("$sort", doc("count", -1).put("_id", 1)),
            doc("$limit", limit));
    return aggregate(
        collection(span.from()),
        pipeline,
        rank -> new Rank(rank.getString("_id"), rank.getLong("count")));
  }

  private static JsonObject filter(String space, Span span, Among among) {
    BiFunction<String, Period, RowKey> key =
        (id, period) -> new RowKey.Count(Subject.content(id), period);
    return span.isAllTime()
        ? doc(
            "_id",
            doc(
                "$in",
                array(among.ids(), id -> Documents.id(space, key.apply(id, Period.ALL_TIME)))))
        : doc(
            "$or",
            array(
                among.ids(),
                id -> between(space, key.apply(id, span.from()), key.apply(id, span.to()))));
  }

  private static JsonObject filter(String space, Measure measure, Span span, Prefix prefix) {
    JsonObject filter =
        prefix.text().isEmpty()
            // Not above zero: a day's likes may be below it.
            ? ranked(space, measure).put(Documents.path(measure), doc("$gte", Long.MIN_VALUE))
            : doc(
                "_id",
                doc("$gte", space + ':' + prefix.text()).put("$lt", space + ':' + prefix.end()));
    return span.isAllTime()
        ? filter
        : filter.put(
            "day", doc("$gte", Documents.date(span.from())).put("$lte", Documents.date(span.to())));
  }

  private static Rank rank(JsonObject row, Measure measure) {
    return new Rank(row.getString("id"), Documents.counts(row).get(measure));
  }

  private static JsonObject ranked(String space, Measure measure) {
    return rankIndex(measure).equals("kinds")
        ? doc("space", space).put("hasKinds", true)
        : doc("space", space);
  }

  private static String rankIndex(Measure measure) {
    return measure.hasColumn() ? measure.label() : "kinds";
  }

  private static String collection(Period period) {
    return period.match(() -> "contents", day -> "days");
  }

  @Override
  public Future<List<String>> tagged(String space, String tag, String after, int limit) {
    JsonObject filter = doc("space", space).put("tags", tag).put("id", doc("$gt", after));
    return find(
        "contents",
        filter,
        options("tags", doc("id", 1), limit).setFields(inRow(doc("_id", 0).put("id", 1))),
        document -> document.getJsonObject(ROW).getString("id"));
  }

  /** The rest of the cursor's window, then the later ones: each is one range of the index. */
  @Override
  public Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit) {
    if (afterWindow > upTo) {
      return succeededFuture(List.of());
    }
    return changed(
            doc("space", space).put("upTo", afterWindow).put("id", doc("$gt", afterId)), limit)
        .compose(
            rest ->
                rest.size() == limit
                    ? succeededFuture(rest)
                    : changed(
                            doc("space", space)
                                .put("upTo", doc("$gt", afterWindow).put("$lte", upTo)),
                            limit - rest.size())
                        .map(later -> Stream.concat(rest.stream(), later.stream()).toList()));
  }

  private Future<List<Row.Count>> changed(JsonObject filter, int limit) {
    return find(
        "contents",
        filter,
        options("changes", doc("upTo", 1).put("id", 1), limit),
        Documents::count);
  }

  @Override
  public Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit) {
    return find(
        "days", between(space, from, to), options(BY_ID, doc("_id", 1), limit), Documents::count);
  }

  private static JsonObject between(String space, RowKey from, RowKey to) {
    return doc("_id", doc("$gte", Documents.id(space, from)).put("$lte", Documents.id(space, to)));
  }

  @Override
  public Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit) {
    JsonObject filter =
        doc("space", space)
            .put(field(side), subject)
            .put("kind", kind)
            .put("place", doc("$lt", Documents.place(below)));
    return find("likes", filter, options(field(side), doc("place", -1), limit), Documents::liked);
  }

  @Override
  public Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit) {
    return find(
        "likes",
        doc("space", space).put(field(side), subject),
        options(field(side), new JsonObject(), limit),
        Documents::liked);
  }

  private static String field(Side side) {
    return side == Side.USER ? "user" : "content";
  }

  @Override
  public Future<List<Likers>> likers(String space, String first, String last) {
    JsonArray pipeline =
        JsonArray.of(
            doc(
                "$match",
                inRow(doc("space", space).put("content", doc("$gte", first).put("$lte", last)))),
            doc(
                "$group",
                doc("_id", doc("content", "$row.content").put("kind", "$row.kind"))
                    .put("count", doc("$sum", 1))),
            doc(
                "$project",
                doc("_id", 0)
                    .put("content", "$_id.content")
                    .put("kind", "$_id.kind")
                    .put("count", 1)));
    return aggregate(
        "likes",
        pipeline,
        group ->
            new Likers(
                group.getString("content"), group.getString("kind"), group.getLong("count")));
  }

  @Override
  public Future<List<Row>> all(String space, Table table, @Nullable RowKey after, int limit) {
    JsonObject range =
        after == null ? doc("$gte", space + ':') : doc("$gt", Documents.id(space, after));
    JsonObject filter = doc("_id", range.put("$lt", space + ';'));
    return find(
        Documents.collection(table),
        filter,
        options(BY_ID, doc("_id", 1), limit),
        document -> Documents.read(table, document));
  }

  private static FindOptions options(String index, JsonObject sort, int limit) {
    return new FindOptions()
        .setHintString(index)
        .setSort(inRow(sort))
        .setLimit(limit)
        .setBatchSize(limit);
  }

  private <T> Future<List<T>> find(
      String collection, JsonObject filter, FindOptions options, Function<JsonObject, T> read) {
    return client
        .findWithOptions(collection, inRow(filter), options)
        .map(found -> found.stream().map(read).toList());
  }

  private <T> Future<List<T>> aggregate(
      String collection, JsonArray pipeline, Function<JsonObject, T> read) {
    AggregateOptions options =
        new AggregateOptions()
            .setAllowDiskUse(true)
            .setMaxTime(MAX_SUM_SECONDS * 1000L)
            .setBatchSize(2000);
    ReadStream<JsonObject> results = client.aggregateWithOptions(collection, pipeline, options);
    Promise<List<JsonObject>> all = Promise.promise();
    List<JsonObject> found = new ArrayList<>();
    results
        .exceptionHandler(all::tryFail)
        .endHandler(end -> all.tryComplete(found))
        .handler(found::add);
    return all.future().map(documents -> documents.stream().map(read).toList());
  }

  private static JsonArray array(List<String> ids, Function<String, Object> each) {
    return new JsonArray(ids.stream().map(each).toList());
  }
}
