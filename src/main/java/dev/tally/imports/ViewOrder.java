package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.imports.input.Lookahead;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/**
 * Puts views in order of time, since the service takes an earlier view of a day to be within the
 * cooldown of a later one. A file that is out of order by less than the cooldown stays as it is, so
 * that a longer copy of a log begins as the shorter did.
 */
final class ViewOrder implements Closeable {
  private final long maxWeight;
  private final Sorter<Item> byLine = sorter(Comparator.comparingLong(Item::line));
  private final Sorter<Item> byTime =
      sorter(Comparator.comparingLong(Item::at).thenComparingLong(Item::line));
  private long latest;
  private long furthestBack;

  ViewOrder(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  /** Reads {@code views} to their end. */
  Lookahead.Source<Item> of(Lookahead.Source<Item> views, long cooldownMillis) {
    Lookahead.Source<Item> all = through(byLine, views);
    return furthestBack < cooldownMillis ? all : through(byTime, all);
  }

  private Lookahead.Source<Item> through(Sorter<Item> sorter, Lookahead.Source<Item> views) {
    List<Item> held = new ArrayList<>();
    long weight = 0;
    for (Item item = views.next(); item != null; item = views.next()) {
      if (item.at() != Item.UNDATED) {
        latest = Math.max(latest, item.at());
        furthestBack = Math.max(furthestBack, latest - item.at());
      }
      held.add(item);
      weight += 500 + 3L * item.json().length;
      if (weight > maxWeight) {
        sorter.spill(held);
        weight = 0;
      }
    }
    Iterator<Item> merged = sorter.merge(held);
    return () -> merged.hasNext() ? merged.next() : null;
  }

  private static Sorter<Item> sorter(Comparator<Item> order) {
    return new Sorter<>(order, ViewOrder::write, ViewOrder::read);
  }

  private static void write(Item item, DataOutput out) throws IOException {
    Item.View view = (Item.View) item.body();
    out.writeLong(item.line());
    out.writeLong(item.at());
    out.writeBoolean(item.ended());
    for (String text :
        List.of(view.content(), view.user(), view.ip(), view.agent(), item.cellText())) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static Item read(DataInput in) throws IOException {
    long line = in.readLong();
    long at = in.readLong();
    boolean ended = in.readBoolean();
    var view = new Item.View("view", text(in), text(in), text(in), text(in), at);
    return new Item(line, view, Item.json(view), at, List.of(text(in)), ended, false);
  }

  private static String text(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() throws IOException {
    byLine.close();
    byTime.close();
  }
}
