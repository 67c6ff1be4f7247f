package dev.tally.mongo;

import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Measure;
import dev.tally.model.Trending;
import dev.tally.store.Hours;
import dev.tally.store.Row;
import org.bson.BsonBinary;
import org.bson.BsonWriter;

/**
 * Writes a row's fields as BSON. Zeros and empty lists are left out, which keeps them out of the
 * partial indexes.
 */
record RowWriter(BsonWriter out, String space) implements Row.Visitor<Row> {
  void write(Row row) {
    out.writeStartDocument(Layout.ROW);
    out.writeInt64("upTo", row.upTo());
    row.accept(this);
    out.writeEndDocument();
  }

  @Override
  public Row count(Row.Count row) {
    out.writeString("space", row.key().shelf(space));
    out.writeString("id", row.key().id());
    if (!row.key().isTotal()) {
      out.writeString("day", Layout.date(row.key().period()));
    }
    numbers(row.counts(), row.baseline());
    describe(row.description());
    if (!row.recent().hours().equals(Hours.NONE)) {
      out.writeBinaryData("hours", new BsonBinary(row.recent().hours().packed()));
    }
    if (row.recent().heat() != Trending.COLD) {
      out.writeInt64("heat", row.recent().heat());
    }
    Row.LatestDay latest = row.latest();
    if (latest != null) {
      out.writeStartDocument(Layout.LATEST);
      out.writeString("day", Layout.date(latest.day()));
      numbers(latest.counts(), latest.baseline());
      out.writeEndDocument();
    }
    return row;
  }

  private void describe(Description description) {
    if (!description.tags().isEmpty()) {
      out.writeStartArray("tags");
      description.tags().forEach(out::writeString);
      out.writeEndArray();
    }
    if (!description.title().isEmpty()) {
      out.writeString("title", description.title());
    }
    if (description.hidden()) {
      out.writeBoolean("hidden", true);
    }
  }

  private void numbers(Counts counts, Counts baseline) {
    counts(counts);
    if (!counts.others().isEmpty()) {
      out.writeBoolean("hasKinds", true);
    }
    if (!baseline.isZero()) {
      out.writeStartDocument("baseline");
      counts(baseline);
      out.writeEndDocument();
    }
  }

  private void counts(Counts counts) {
    for (Measure measure : Measure.COLUMNS) {
      if (counts.get(measure) != 0) {
        out.writeInt64(measure.label(), counts.get(measure));
      }
    }
    if (!counts.others().isEmpty()) {
      out.writeStartDocument("kinds");
      counts.others().forEach((measure, count) -> out.writeInt64(Layout.field(measure), count));
      out.writeEndDocument();
    }
  }

  @Override
  public Row liked(Row.Liked row) {
    out.writeString("space", space);
    out.writeString("content", row.content());
    out.writeString("user", row.user());
    out.writeString("kind", row.kind());
    out.writeString("place", Layout.place(row.place()));
    out.writeInt64("wishedAt", row.wishedAt());
    row.held().day().ifPresent(day -> out.writeInt32("countedOn", day));
    if (row.held().listed()) {
      out.writeInt64("listed", row.place().arrival());
    }
    return row;
  }

  @Override
  public Row unliked(Row.Unliked row) {
    out.writeInt64("wishedAt", row.wishedAt());
    return row;
  }

  @Override
  public Row progress(Row.Import row) {
    out.writeInt64("lines", row.lines());
    out.writeString("digest", row.digest());
    return row;
  }
}
