package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Live counts: stored rows, from the cache where it can, plus the unflushed windows. */
final class LiveReader {
  private final Supplier<Space> space;
  private final Windows windows;
  private final JournalSession session;
  private final RowLoader loader;

  LiveReader(Supplier<Space> space, Windows windows, JournalSession session, RowLoader loader) {
    this.space = space;
    this.windows = windows;
    this.session = session;
    this.loader = loader;
  }

  boolean isCached(Subject subject) {
    return loader.cached(subject) != null;
  }

  /** The counts at this very point of the journal, even if their row has yet to be loaded. */
  Future<Counts> countsNow(Subject content) {
    Row.Count cached = loader.cached(content);
    if (cached != null) {
      return succeededFuture(windows.live(cached).counts());
    }
    RowKey.Count key = RowKey.Count.total(content);
    Counts unflushed = windows.live(Row.Count.empty(key)).counts();
    long retired = windows.retired();
    return loader
        .load(List.of(key))
        .compose(
            loaded -> {
              Row.Count row = loaded.rows().count(key);
              return row.upTo() <= retired
                  ? succeededFuture(row.counts().counted().plus(unflushed))
                  : afterReplay(() -> read(List.of(content), null, null))
                      .map(contents -> contents.get(0).counts());
            });
  }

  Future<List<Content>> read(List<Subject> ids, @Nullable String user, @Nullable Traits traits) {
    List<String> choices =
        user == null ? List.of() : requireNonNull(traits).choices().keysOf(space.get().kinds());
    List<Row.@Nullable Count> cached = new ArrayList<>(ids.size());
    List<RowKey.Pair> pairs = new ArrayList<>(ids.size());
    List<RowKey> missing = new ArrayList<>(2);
    for (Subject id : ids) {
      Row.Count row = loader.cached(id);
      cached.add(row);
      if (row == null) {
        missing.add(RowKey.Count.total(id));
      }
      for (int choice = 0; user != null && choice < choices.size(); choice++) {
        RowKey.Pair pair =
            requireNonNull(traits).secret().pair(id.storedId(), user, choices.get(choice));
        pairs.add(pair);
        if (windows.mustLookUp(pair)) {
          missing.add(pair);
        }
      }
    }
    if (missing.isEmpty()) {
      return succeededFuture(contents(ids, cached, user != null ? pairs : null, Rows.NONE));
    }
    long retirements = windows.retirements();
    return loader
        .load(missing)
        .compose(
            loaded ->
                retirements == windows.retirements()
                    ? succeededFuture(
                        contents(ids, cached, user != null ? pairs : null, loaded.rows()))
                    : afterReplay(() -> read(ids, user, traits)));
  }

  private List<Content> contents(
      List<Subject> ids,
      List<Row.@Nullable Count> cached,
      @Nullable List<RowKey.Pair> pairs,
      Rows loaded) {
    List<Content> contents = new ArrayList<>(ids.size());
    int each = pairs == null || ids.isEmpty() ? 0 : pairs.size() / ids.size();
    for (int i = 0; i < ids.size(); i++) {
      Row.Count row = cached.get(i);
      Row.Count live =
          windows.live(row != null ? row : loaded.count(RowKey.Count.total(ids.get(i))));
      contents.add(
          Content.of(
              live, pairs == null ? null : liked(pairs.subList(i * each, (i + 1) * each), loaded)));
    }
    return contents;
  }

  private Set<String> liked(List<RowKey.Pair> pairs, Rows loaded) {
    Set<String> liked = Set.of();
    for (RowKey.Pair pair : pairs) {
      Like unflushed = windows.like(pair);
      Like.Held held = (unflushed != null ? unflushed : loaded.like(pair)).held();
      if (held != null) {
        liked = new HashSet<>(liked);
        liked.add(held.kind());
      }
    }
    return liked;
  }

  Future<Edit.Progress> progress(String name) {
    RowKey.Import key = new RowKey.Import(name);
    long retirements = windows.retirements();
    return loader
        .load(List.of(key))
        .compose(
            loaded ->
                retirements == windows.retirements()
                    ? succeededFuture(windows.progress(loaded.rows().progress(key)))
                    : afterReplay(() -> progress(name)));
  }

  /** For a read that has waited since it caught up: a replay may have begun meanwhile. */
  <T> Future<T> afterReplay(Supplier<Future<T>> read) {
    return windows.isWhole() ? read.get() : session.sync().compose(current -> read.get());
  }
}
