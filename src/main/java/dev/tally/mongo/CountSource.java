package dev.tally.mongo;

import static dev.tally.mongo.Layout.doc;

import dev.tally.model.Measure;
import java.util.List;
import org.bson.Document;

/**
 * The three places where ranked numbers lie. Each has an index by views, by likes and by any other
 * measure.
 */
enum CountSource {
  TOTALS("contents", ""),
  LATEST_DAYS("contents", Layout.LATEST + "."),
  OWN_DAYS("days", "");

  private final String collection;
  private final String prefix;

  CountSource(String collection, String prefix) {
    this.collection = collection;
    this.prefix = prefix;
  }

  String collection() {
    return collection;
  }

  String day() {
    return prefix + "day";
  }

  String path(Measure measure) {
    return prefix + Layout.path(measure);
  }

  String index(Measure measure) {
    return prefix + measure.indexedField().orElse("kinds");
  }

  /** What a filter needs for the measure's index to serve it. */
  Document ranked(String space, Measure measure) {
    return measure.indexedField().isPresent()
        ? doc("space", space)
        : doc("space", space).append(prefix + "hasKinds", true);
  }

  /** An index of an array cannot sort, so kinds are fields under a wildcard index. */
  List<Document> indexes() {
    return List.of(
        index("views", "views", doc(prefix + "views", MongoSchema.EXISTS)),
        index("likes", "likes", doc(prefix + "likes", MongoSchema.EXISTS)),
        index("kinds", "kinds.$**", doc(prefix + "hasKinds", true)));
  }

  private Document index(String name, String path, Document filter) {
    Document key = this == TOTALS ? doc("space", 1) : doc("space", 1).append(day(), 1);
    return MongoSchema.partial(
        prefix + name, key.append(prefix + path, -1).append("id", 1), filter);
  }
}
