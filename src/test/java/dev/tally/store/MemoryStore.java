package dev.tally.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A store and its indexes in memory, whose calls complete at once. */
public final class MemoryStore implements Store, Indexes {
  private final Map<String, Head> heads = new TreeMap<>();
  private final Map<String, Map<Chunk, byte[]>> chunks = new HashMap<>();
  private final Map<String, Map<RowKey, Row>> rows = new HashMap<>();
  private final TreeMap<String, Note> notes = new TreeMap<>();

  public <R extends Row> Stream<R> rows(String space, Class<R> type) {
    return rowsOf(space).values().stream().filter(type::isInstance).map(type::cast);
  }

  /** Gives what puts this space's head and rows back as they are now. */
  public Runnable dump(String space) {
    Head head = heads.get(space);
    Map<Chunk, byte[]> record = new HashMap<>(chunksOf(space));
    Map<String, Map<RowKey, Row>> copy =
        ImmutableMap.copyOf(Maps.transformValues(rows, LinkedHashMap::new));
    return () -> {
      heads.put(space, head);
      chunks.put(space, record);
      rows.clear();
      rows.putAll(copy);
    };
  }

  @Override
  public Future<Boolean> dropSome(String space) {
    boolean found = !rowsOf(space).isEmpty() || chunkCount(space) > 0;
    chunks.remove(space);
    rows.keySet().removeAll(Subject.shelvesOf(space));
    return succeededFuture(found);
  }

  public int chunkCount(String space) {
    return chunksOf(space).size();
  }

  @Override
  public Future<Long> stamp() {
    return succeededFuture(1L);
  }

  @Override
  public Future<Optional<Head>> head(String space) {
    return succeededFuture(Optional.ofNullable(heads.get(space)));
  }

  @Override
  public Future<Head> create(String space, Head initial) {
    return succeededFuture(heads.computeIfAbsent(space, absent -> initial));
  }

  @Override
  public Future<Boolean> swap(String space, Head next) {
    Head head = heads.get(space);
    return succeededFuture(
        head != null && head.version() == next.version() - 1 && heads.replace(space, head, next));
  }

  @Override
  public Future<List<String>> spaces() {
    return succeededFuture(List.copyOf(heads.keySet()));
  }

  @Override
  public Future<List<Note>> notes(String prefix) {
    return succeededFuture(List.copyOf(notes.subMap(prefix, Note.endOf(prefix)).values()));
  }

  @Override
  public Future<Boolean> swapNote(Note next) {
    Note stored = notes.get(next.key());
    boolean follows = next.version() == (stored == null ? 0 : stored.version()) + 1;
    if (follows) {
      notes.put(next.key(), next);
    }
    return succeededFuture(follows);
  }

  @Override
  public Future<Void> putChunk(String space, Chunk chunk, byte[] bytes) {
    chunksOf(space).put(chunk, bytes);
    return succeededFuture();
  }

  @Override
  public Future<Optional<byte[]>> getChunk(String space, Chunk chunk) {
    return succeededFuture(Optional.ofNullable(chunksOf(space).get(chunk)));
  }

  @Override
  public Future<Void> dropChunks(String space, long upTo) {
    chunksOf(space).keySet().removeIf(chunk -> chunk.upTo() <= upTo);
    return succeededFuture();
  }

  @Override
  public Future<List<Row>> get(String space, Collection<? extends RowKey> keys) {
    return succeededFuture(
        keys.stream()
            .<Row>map(key -> rowsOf(key.shelf(space)).get(key))
            .filter(Objects::nonNull)
            .toList());
  }

  /** As literal as MongoDB: a new row is only ever inserted, and any other only updated. */
  @Override
  public Future<Void> apply(String space, Iterable<Put> puts) {
    for (Put put : puts) {
      Row stored = rowsOf(put.row().key().shelf(space)).get(put.row().key());
      if (put.isNew() ? stored == null : stored != null && stored.upTo() < put.row().upTo()) {
        rowsOf(put.row().key().shelf(space)).put(put.row().key(), put.row());
      }
    }
    return succeededFuture();
  }

  @Override
  public Future<List<Rank>> top(String shelf, Measure measure, Period period, int limit) {
    return sum(shelf, measure, new Span(period, period), new Prefix(""), limit);
  }

  @Override
  public Future<List<Rank>> sum(
      String shelf, Measure measure, Span span, Prefix prefix, int limit) {
    Map<String, Long> sums =
        counts(shelf)
            .filter(row -> isWithin(row.key(), span))
            .filter(row -> !id(row).isEmpty() && id(row).startsWith(prefix.text()))
            .collect(
                groupingBy(
                    MemoryStore::id,
                    summingLong(
                        row ->
                            measure.equals(Measure.HEAT)
                                ? row.recent().heat()
                                : row.counts().get(measure))));
    return first(
        limit,
        Rank.ORDER,
        sums.entrySet().stream()
            .filter(sum -> sum.getValue() > 0)
            .map(sum -> new Rank(sum.getKey(), sum.getValue())));
  }

  @Override
  public Future<List<String>> prefixed(String shelf, Prefix prefix, String after, int limit) {
    return first(
        limit,
        Ids.ORDER,
        totalsAfter(shelf, after).map(MemoryStore::id).filter(id -> id.startsWith(prefix.text())));
  }

  @Override
  public Future<Optional<String>> idAhead(String space, String after, int places) {
    return succeededFuture(
        totalsAfter(space, after)
            .map(MemoryStore::id)
            .sorted(Ids.ORDER)
            .skip(places - 1)
            .findFirst());
  }

  @Override
  public Future<List<Row.Count>> matching(
      String space, String text, String after, String last, int limit) {
    return first(
        limit,
        comparing(row -> new Rank(id(row), row.counts().views()), Rank.ORDER),
        totalsAfter(space, after)
            .filter(row -> Ids.ORDER.compare(id(row), last) <= 0 && !row.isEmpty())
            .filter(
                row ->
                    Stream.of(id(row), row.description().title())
                        .anyMatch(
                            each ->
                                each.toLowerCase(Locale.ROOT)
                                    .contains(text.toLowerCase(Locale.ROOT)))));
  }

  private Stream<Row.Count> totalsAfter(String shelf, String after) {
    return rows(shelf, Row.Count.class)
        .filter(row -> row.key().isTotal() && Ids.ORDER.compare(id(row), after) > 0);
  }

  @Override
  public Future<List<Row.Count>> daysOf(String space, List<String> contents, int from, int to) {
    return succeededFuture(
        rows(space, Row.Count.class)
            .filter(row -> contents.contains(id(row)) && isWithin(row.key(), Span.days(from, to)))
            .toList());
  }

  @Override
  public Future<List<Row.Liked>> listed(
      String space, long fromArrival, long belowArrival, int limit) {
    return first(
        limit,
        comparing(like -> like.place().arrival()),
        rows(space, Row.Liked.class)
            .filter(
                like ->
                    like.held().listed()
                        && Range.closedOpen(fromArrival, Math.max(fromArrival, belowArrival))
                            .contains(like.place().arrival())));
  }

  /** Every total and day, wherever it lies. */
  public Stream<Row.Count> counts(String space) {
    Stream<Row.Count> latest =
        rows(space, Row.Count.class)
            .flatMap(total -> total.latestRow().stream())
            .filter(day -> !rowsOf(space).containsKey(day.key()));
    return Stream.concat(rows(space, Row.Count.class), latest);
  }

  private static boolean isWithin(RowKey.Count key, Span span) {
    return Range.closed(
            new RowKey.Count(key.subject(), span.from()),
            new RowKey.Count(key.subject(), span.to()))
        .contains(key);
  }

  @Override
  public Future<List<String>> tagged(String space, String tag, String after, int limit) {
    return first(
        limit,
        Ids.ORDER,
        rows(space, Row.Count.class)
            .filter(
                row ->
                    row.description().tags().contains(tag) && Ids.ORDER.compare(id(row), after) > 0)
            .map(MemoryStore::id));
  }

  @Override
  public Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit) {
    return first(
        limit,
        comparing(Row.Count::upTo).thenComparing(Row.Count::key),
        rows(space, Row.Count.class)
            .filter(row -> row.key().isTotal() && afterWindow <= row.upTo() && row.upTo() <= upTo)
            .filter(row -> row.upTo() > afterWindow || Ids.ORDER.compare(id(row), afterId) > 0));
  }

  @Override
  public Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit) {
    return first(
        limit,
        comparing(Row.Count::key),
        rows(space, Row.Count.class)
            .filter(row -> !row.key().isTotal())
            .filter(row -> row.key().compareTo(from) >= 0 && row.key().compareTo(to) <= 0));
  }

  @Override
  public Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit) {
    return first(
        limit,
        comparing(Row.Liked::place).reversed(),
        likesOf(space, side, subject)
            .filter(like -> like.kind().equals(kind) && like.place().compareTo(below) < 0));
  }

  @Override
  public Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit) {
    return succeededFuture(likesOf(space, side, subject).limit(limit).toList());
  }

  private Stream<Row.Liked> likesOf(String space, Side side, String subject) {
    return rows(space, Row.Liked.class)
        .filter(like -> subject.equals(side == Side.USER ? like.user() : like.content()));
  }

  @Override
  public Future<List<Likers>> likers(String space, String first, String last) {
    Map<List<String>, Long> counts =
        rows(space, Row.Liked.class)
            .filter(like -> Ids.ORDER.compare(first, like.content()) <= 0)
            .filter(like -> Ids.ORDER.compare(like.content(), last) <= 0)
            .collect(groupingBy(like -> List.of(like.content(), like.kind()), counting()));
    return succeededFuture(
        counts.entrySet().stream()
            .map(each -> new Likers(each.getKey().get(0), each.getKey().get(1), each.getValue()))
            .toList());
  }

  @Override
  public Future<List<Row>> all(String space, Table table, RowKey after, int limit) {
    return first(
        limit,
        comparing(Row::key, MemoryStore::compare),
        rows(table.shelf(space), Row.class)
            .filter(row -> Table.of(row.key()) == table)
            .filter(row -> after == null || compare(row.key(), after) > 0));
  }

  private static int compare(RowKey a, RowKey b) {
    if (a instanceof RowKey.Count count) {
      return count.compareTo((RowKey.Count) b);
    } else if (a instanceof RowKey.Pair pair) {
      return Arrays.compareUnsigned(pair.bytes(), ((RowKey.Pair) b).bytes());
    }
    return Ids.ORDER.compare(((RowKey.Import) a).name(), ((RowKey.Import) b).name());
  }

  private static <T> Future<List<T>> first(int limit, Comparator<T> order, Stream<T> found) {
    return succeededFuture(found.sorted(order).limit(limit).toList());
  }

  private static String id(Row.Count row) {
    return row.key().id();
  }

  private Map<RowKey, Row> rowsOf(String space) {
    return rows.computeIfAbsent(space, absent -> new LinkedHashMap<>());
  }

  private Map<Chunk, byte[]> chunksOf(String space) {
    return chunks.computeIfAbsent(space, absent -> new HashMap<>());
  }
}
