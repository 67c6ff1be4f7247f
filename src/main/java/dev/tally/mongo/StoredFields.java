package dev.tally.mongo;

import static java.util.Objects.requireNonNullElse;

import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Hours;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.bson.BsonReader;
import org.bson.BsonType;
import org.bson.BsonWriter;
import org.bson.codecs.Codec;
import org.bson.codecs.DecoderContext;
import org.bson.codecs.EncoderContext;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a stored document or of a part of one, read straight from its BSON. Any may be
 * absent.
 */
final class StoredFields {
  private static final StoredFields NONE = new StoredFields();

  /** The driver reads with it, on its own threads. */
  static final Codec<StoredFields> CODEC =
      new Codec<>() {
        @Override
        public StoredFields decode(BsonReader in, DecoderContext context) {
          return new StoredFields().read(in);
        }

        @Override
        public void encode(BsonWriter out, StoredFields fields, EncoderContext context) {
          throw new UnsupportedOperationException("RowWriter writes rows");
        }

        @Override
        public Class<StoredFields> getEncoderClass() {
          return StoredFields.class;
        }
      };

  private String key = "";
  private String id = "";
  private String day = "";
  private String content = "";
  private String user = "";
  private String kind = "";
  private String place = "";
  private String digest = "";
  private long upTo;
  private long views;
  private long visitors;
  private long likes;
  private long wishedAt;
  private long lines;
  private long heat;
  private long indexed;
  private String title = "";
  private boolean hidden;
  private boolean listed;
  private Hours hours = Hours.NONE;
  private OptionalInt countedOn = OptionalInt.empty();
  private Map<Measure, Long> others = Map.of();
  private List<String> tags = List.of();
  private @Nullable StoredFields baseline;
  private @Nullable StoredFields latest;

  private StoredFields read(BsonReader in) {
    in.readStartDocument();
    while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
      switch (in.readName()) {
        case "_id" -> key = in.readString();
        case Layout.ROW -> read(in);
        case "upTo" -> upTo = number(in);
        case "id", "row.id" -> id = in.readString();
        case "row.views", "row.likes", "row.heat", "row.latest.views", "row.latest.likes" ->
            indexed = number(in);
        case "day" -> day = in.readString();
        case "views" -> views = number(in);
        case "visitors" -> visitors = number(in);
        case "likes" -> likes = number(in);
        case "kinds" -> others = measures(in);
        case "baseline" -> baseline = new StoredFields().read(in);
        case "tags" -> tags = texts(in);
        case Layout.LATEST -> latest = new StoredFields().read(in);
        case "title" -> title = in.readString();
        case "hidden" -> hidden = in.readBoolean();
        case "hours" -> hours = Hours.unpack(in.readBinaryData().getData());
        case "heat" -> heat = number(in);
        case "listed" -> listed = number(in) >= 0;
        case "content" -> content = in.readString();
        case "user" -> user = in.readString();
        case "kind" -> kind = in.readString();
        case "place" -> place = in.readString();
        case "wishedAt" -> wishedAt = number(in);
        case "countedOn" -> countedOn = OptionalInt.of((int) number(in));
        case "lines" -> lines = number(in);
        case "digest" -> digest = in.readString();
        default -> in.skipValue();
      }
    }
    in.readEndDocument();
    return this;
  }

  /** A tool that copies a database through JSON may narrow its numbers. */
  private static long number(BsonReader in) {
    return switch (in.getCurrentBsonType()) {
      case INT32 -> in.readInt32();
      case DOUBLE -> (long) in.readDouble();
      default -> in.readInt64();
    };
  }

  private static Map<Measure, Long> measures(BsonReader in) {
    Map<Measure, Long> measures = new HashMap<>();
    in.readStartDocument();
    while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
      measures.put(Layout.measure(in.readName()), number(in));
    }
    in.readEndDocument();
    return Map.copyOf(measures);
  }

  private static List<String> texts(BsonReader in) {
    List<String> texts = new ArrayList<>();
    in.readStartArray();
    while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
      texts.add(in.readString());
    }
    in.readEndArray();
    return List.copyOf(texts);
  }

  Row row(Indexes.Table table) {
    return switch (table) {
      case CONTENTS, DAYS -> count();
      case TAGS -> count(new Subject.Tag(id));
      case LIKES -> place.isEmpty() ? new Row.Unliked(pair(), wishedAt, upTo) : liked();
      case IMPORTS -> new Row.Import(new RowKey.Import(afterSpace()), lines, digest, upTo);
    };
  }

  Row.Count count() {
    return count(Subject.stored(id));
  }

  private Row.Count count(Subject subject) {
    return new Row.Count(
        new RowKey.Count(subject, day.isEmpty() ? Period.ALL_TIME : Period.day(Layout.day(day))),
        counts(),
        baseline(),
        Description.of(tags, title, hidden),
        latest == null
            ? null
            : new Row.LatestDay(Layout.day(latest.day), latest.counts(), latest.baseline()),
        new Row.Recent(hours, heat),
        upTo);
  }

  Row.Liked liked() {
    return new Row.Liked(
        pair(),
        content,
        user,
        new Like.Held(kind, Layout.place(place), countedOn, listed),
        wishedAt,
        upTo);
  }

  String id() {
    return id;
  }

  Counts counts() {
    return new Counts(views, visitors, likes, others);
  }

  /** If it is an entry of a ranking's index, whose fields are named by their whole paths. */
  Indexes.Rank rankInIndex() {
    return new Indexes.Rank(id, indexed);
  }

  StoredFields latest() {
    return requireNonNullElse(latest, NONE);
  }

  private Counts baseline() {
    return baseline == null ? Counts.ZERO : baseline.counts();
  }

  private RowKey.Pair pair() {
    return RowKey.Pair.of(Base64.getUrlDecoder().decode(afterSpace()));
  }

  String afterSpace() {
    return key.substring(key.indexOf(':') + 1);
  }
}
