package dev.tally.mongo;

import static dev.tally.mongo.Layout.doc;
import static dev.tally.mongo.Layout.inRow;
import static io.vertx.core.Future.succeededFuture;

import com.mongodb.reactivestreams.client.FindPublisher;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonRegularExpression;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** Ordered reads in MongoDB. Each names its index, so that the planner never tries another. */
final class MongoIndexes implements Indexes {
  private static final String BY_ID = "_id_";

  private final Driver driver;

  MongoIndexes(Driver driver) {
    this.driver = driver;
  }

  /** The totals are read first, so that no day slips from one to the other unseen. */
  @Override
  public Future<List<Rank>> top(String space, Measure measure, Period period, int limit) {
    if (period.equals(Period.ALL_TIME)) {
      return top(space, measure, CountSource.TOTALS, period, limit);
    }
    return top(space, measure, CountSource.LATEST_DAYS, period, limit)
        .compose(
            latest ->
                top(space, measure, CountSource.OWN_DAYS, period, limit)
                    .map(
                        own -> {
                          if (latest.isEmpty()) {
                            return own;
                          }
                          Map<String, Rank> byId = new HashMap<>();
                          Stream.concat(latest.stream(), own.stream())
                              .forEach(rank -> byId.put(rank.id(), rank));
                          return byId.values().stream().sorted(Rank.ORDER).limit(limit).toList();
                        }));
  }

  private Future<List<Rank>> top(
      String space, Measure measure, CountSource source, Period period, int limit) {
    String path = source.path(measure);
    Document filter = source.ranked(space, measure).append(path, doc("$gt", 0));
    if (source != CountSource.TOTALS) {
      filter.append(source.day(), Layout.date(period));
    }
    // One more, since the space's own row is among them.
    FindPublisher<StoredFields> rows =
        query(
            source.collection(),
            filter,
            source.index(measure),
            doc(path, -1).append("id", 1),
            limit + 1);
    // An index's own entries cost MongoDB far less than a projection, but a wildcard index has
    // other ones.
    return (measure.indexedField().isPresent()
            ? driver.list(rows.returnKey(true), StoredFields::rankInIndex)
            : driver.list(
                rows.projection(inRow(doc("_id", 0).append("id", 1).append(path, 1))),
                found ->
                    new Rank(
                        found.id(),
                        (source == CountSource.LATEST_DAYS ? found.latest() : found)
                            .counts()
                            .get(measure))))
        .map(ranks -> ranks.stream().filter(rank -> !rank.id().isEmpty()).limit(limit).toList());
  }

  @Override
  public Future<List<Rank>> sum(
      String space, Measure measure, Span span, Prefix prefix, int limit) {
    Function<CountSource, List<Document>> rows =
        source ->
            List.of(
                doc("$match", inRow(filter(space, measure, span, source, prefix))),
                // This keeps the group out of the slot-based engine, which spills it and takes
                // three times as long.
                doc(
                    "$replaceWith",
                    doc("id", "$row.id")
                        .append(source.name(), "$row." + source.path(measure))
                        .append(source.name() + "_DAY", "$row." + source.day())));
    List<Document> pipeline =
        new ArrayList<>(
            rows.apply(span.isAllTime() ? CountSource.TOTALS : CountSource.LATEST_DAYS));
    if (span.isAllTime()) {
      pipeline.add(doc("$project", doc("_id", "$id").append("count", "$TOTALS")));
    } else {
      pipeline.add(
          doc(
              "$unionWith",
              doc("coll", "days").append("pipeline", rows.apply(CountSource.OWN_DAYS))));
      pipeline.add(
          doc(
              "$group",
              doc("_id", "$id")
                  .append("own", doc("$sum", "$OWN_DAYS"))
                  .append("ownDay", doc("$max", "$OWN_DAYS_DAY"))
                  .append("latest", doc("$sum", "$LATEST_DAYS"))
                  .append("latestDay", doc("$max", "$LATEST_DAYS_DAY"))));
      // A day that a flush is moving out of its total is in both for a moment.
      pipeline.add(
          doc(
              "$project",
              doc(
                  "count",
                  doc(
                      "$add",
                      List.of(
                          "$own",
                          doc(
                              "$cond",
                              List.of(
                                  doc("$gt", List.of("$latestDay", "$ownDay")), "$latest", 0)))))));
    }
    pipeline.add(
        doc(
            "$match",
            doc("count", doc("$gt", 0)).append("_id", doc("$ne", Subject.SPACE.storedId()))));
    pipeline.add(doc("$sort", doc("count", -1).append("_id", 1)));
    pipeline.add(doc("$limit", limit));
    return aggregate(
        "contents",
        pipeline,
        rank -> new Rank(rank.getString("_id"), rank.get("count", Number.class).longValue()));
  }

  @Override
  public Future<List<String>> prefixed(String shelf, Prefix prefix, String after, int limit) {
    Document range =
        doc("$gte", shelf + ':' + prefix.text())
            .append("$gt", shelf + ':' + after)
            .append("$lt", shelf + ':' + prefix.end());
    return driver.list(ids(range, limit), StoredFields::afterSpace);
  }

  @Override
  public Future<Optional<String>> idAhead(String space, String after, int places) {
    return driver
        .list(
            ids(doc("$gt", space + ':' + after).append("$lt", space + ';'), 1).skip(places - 1),
            StoredFields::afterSpace)
        .map(ids -> ids.stream().findAny());
  }

  private FindPublisher<StoredFields> ids(Document range, int limit) {
    return query("contents", doc("_id", range), BY_ID, doc("_id", 1), limit)
        .projection(doc("_id", 1));
  }

  @Override
  public Future<List<Row.Count>> matching(
      String space, String text, String after, String last, int limit) {
    BsonRegularExpression holdsText = new BsonRegularExpression(Pattern.quote(text), "i");
    Document filter =
        doc("_id", doc("$gt", space + ':' + after).append("$lte", space + ':' + last))
            .append(
                "$and",
                List.of(
                    anyOf(holdsText, "id", "title"),
                    anyOf(
                        MongoSchema.EXISTS,
                        "views",
                        "visitors",
                        "likes",
                        "kinds",
                        "tags",
                        "title",
                        "hidden")));
    return driver.list(
        query("contents", filter, BY_ID, doc("views", -1).append("id", 1), limit),
        StoredFields::count);
  }

  private static Document anyOf(Object condition, String... fields) {
    return doc("$or", Stream.of(fields).map(field -> inRow(doc(field, condition))).toList());
  }

  @Override
  public Future<List<Row.Count>> daysOf(String space, List<String> contents, int from, int to) {
    List<Document> ranges =
        contents.stream()
            .map(Subject::content)
            .map(
                content ->
                    between(space, RowKey.Count.day(content, from), RowKey.Count.day(content, to)))
            .toList();
    return contents.isEmpty()
        ? succeededFuture(List.of())
        : driver.list(
            query("days", doc("$or", ranges), BY_ID, new Document(), Integer.MAX_VALUE),
            StoredFields::count);
  }

  @Override
  public Future<List<Row.Liked>> listed(
      String space, long fromArrival, long belowArrival, int limit) {
    Document filter =
        doc("space", space).append("listed", doc("$gte", fromArrival).append("$lt", belowArrival));
    return driver.list(
        query("likes", filter, "listed", doc("listed", 1), limit), StoredFields::liked);
  }

  private static Document filter(
      String space, Measure measure, Span span, CountSource source, Prefix prefix) {
    return within(
        span,
        source,
        prefix.text().isEmpty()
            // Not above zero: a day's likes may be below it.
            ? source
                .ranked(space, measure)
                .append(source.path(measure), doc("$gte", Long.MIN_VALUE))
            : doc(
                "_id",
                doc("$gte", space + ':' + prefix.text())
                    .append("$lt", space + ':' + prefix.end())));
  }

  private static Document within(Span span, CountSource source, Document filter) {
    return span.isAllTime()
        ? filter
        : filter.append(
            source.day(),
            doc("$gte", Layout.date(span.from())).append("$lte", Layout.date(span.to())));
  }

  @Override
  public Future<List<String>> tagged(String space, String tag, String after, int limit) {
    Document filter = doc("space", space).append("tags", tag).append("id", doc("$gt", after));
    return driver.list(
        query("contents", filter, "tags", doc("id", 1), limit)
            .projection(inRow(doc("_id", 0).append("id", 1))),
        StoredFields::id);
  }

  /** The rest of the cursor's window, then the later ones: each is one range of the index. */
  @Override
  public Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit) {
    if (afterWindow > upTo) {
      return succeededFuture(List.of());
    }
    return changed(
            doc("space", space).append("upTo", afterWindow).append("id", doc("$gt", afterId)),
            limit)
        .compose(
            rest ->
                rest.size() == limit
                    ? succeededFuture(rest)
                    : changed(
                            doc("space", space)
                                .append("upTo", doc("$gt", afterWindow).append("$lte", upTo)),
                            limit - rest.size())
                        .map(later -> Stream.concat(rest.stream(), later.stream()).toList()));
  }

  private Future<List<Row.Count>> changed(Document filter, int limit) {
    return driver.list(
        query("contents", filter, "changes", doc("upTo", 1).append("id", 1), limit),
        StoredFields::count);
  }

  @Override
  public Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit) {
    return driver.list(
        query("days", between(space, from, to), BY_ID, doc("_id", 1), limit), StoredFields::count);
  }

  private static Document between(String space, RowKey from, RowKey to) {
    return doc("_id", doc("$gte", Layout.id(space, from)).append("$lte", Layout.id(space, to)));
  }

  @Override
  public Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit) {
    Document filter =
        doc("space", space)
            .append(field(side), subject)
            .append("kind", kind)
            .append("place", doc("$lt", Layout.place(below)));
    return driver.list(
        query("likes", filter, field(side), doc("place", -1), limit), StoredFields::liked);
  }

  @Override
  public Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit) {
    return driver.list(
        query(
            "likes",
            doc("space", space).append(field(side), subject),
            field(side),
            new Document(),
            limit),
        StoredFields::liked);
  }

  private static String field(Side side) {
    return side == Side.USER ? "user" : "content";
  }

  @Override
  public Future<List<Likers>> likers(String space, String first, String last) {
    List<Document> pipeline =
        List.of(
            doc(
                "$match",
                inRow(
                    doc("space", space)
                        .append("content", doc("$gte", first).append("$lte", last)))),
            doc(
                "$group",
                doc("_id", doc("content", "$row.content").append("kind", "$row.kind"))
                    .append("count", doc("$sum", 1L))));
    return aggregate(
        "likes",
        pipeline,
        group -> {
          Document id = group.get("_id", Document.class);
          return new Likers(id.getString("content"), id.getString("kind"), group.getLong("count"));
        });
  }

  @Override
  public Future<List<Row>> all(String space, Table table, @Nullable RowKey after, int limit) {
    Document range =
        after == null ? doc("$gte", table.shelf(space) + ':') : doc("$gt", Layout.id(space, after));
    return driver.list(
        query(
            table.storedName(),
            doc("_id", range.append("$lt", table.shelf(space) + ';')),
            BY_ID,
            doc("_id", 1),
            limit),
        found -> found.row(table));
  }

  private FindPublisher<StoredFields> query(
      String collection, Document filter, String index, Document sort, int limit) {
    return driver
        .collection(collection, Driver.PAGE)
        .find(inRow(filter), StoredFields.class)
        .hintString(index)
        .sort(inRow(sort))
        .limit(limit)
        .batchSize(limit);
  }

  private <T> Future<List<T>> aggregate(
      String collection, List<Document> pipeline, Function<Document, T> read) {
    return driver.list(
        driver
            .collection(collection, Driver.SUM)
            .aggregate(pipeline)
            .allowDiskUse(true)
            .batchSize(2000),
        read);
  }
}
