package dev.tally.simulation;

import static java.util.Comparator.comparing;

import com.google.common.collect.Maps;
import dev.tally.model.Choice;
import dev.tally.model.Counts;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Indexes;
import dev.tally.store.MemoryStore;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares every stored row with the model. */
record Audit(World world, Space space, MemoryStore store) {
  void compareWith(Model model) {
    Map<RowKey.Count, Counts> counts = new HashMap<>();
    Map<RowKey.Count, Counts> baselines = new HashMap<>();
    Map<String, List<String>> tags = new HashMap<>();
    Map<String, Long> lines = new HashMap<>();
    for (Row.Count row : store.counts(space.name()).toList()) {
      counts.put(row.key(), row.counts().counted());
      for (Choice vote : space.choices()) {
        world.check(
            row.counts().get(vote.measure())
                == row.counts().likes() - row.counts().get(Measure.ofKind("down")),
            () -> row + " has the wrong score");
      }
      baselines.put(row.key(), row.baseline());
      if (!row.description().tags().isEmpty()) {
        tags.put(row.key().id(), row.description().tags());
      }
    }
    counts.values().removeIf(Counts::isZero);
    baselines.values().removeIf(Counts::isZero);
    store.rows(space.name(), Row.Import.class).forEach(r -> lines.put(r.key().name(), r.lines()));
    List<Row.Liked> likes =
        store
            .rows(space.name(), Row.Liked.class)
            .filter(like -> !like.kind().equals(Like.VIEWED))
            .sorted(comparing(Row.Liked::place))
            .toList();
    checkLikers(counts, baselines, likes);
    counts.forEach(
        (row, all) ->
            world.check(
                all.views() >= 0
                    && (!row.isTotal()
                        || all
                            .only(each -> each.type() != Measure.Type.COUNTER)
                            .measures()
                            .values()
                            .stream()
                            .allMatch(count -> count > 0)),
                () -> row + " is below zero: " + all));
    same("counts", counts, model.counts);
    same("baselines", baselines, model.baselines);
    same("tags", tags, Maps.filterValues(model.tags, some -> !some.isEmpty()));
    checkTagTotals(model);
    same("imports", lines, model.importedLines);
    List<Dated> expected =
        model.likes.entrySet().stream()
            .filter(like -> !like.getKey().kind().equals(Like.VIEWED))
            .sorted(Map.Entry.comparingByValue())
            .map(like -> new Dated(like.getKey(), like.getValue().since()))
            .toList();
    List<Dated> stored = likes.stream().map(Dated::of).toList();
    world.check(
        model.keepsArrivals
            ? stored.equals(expected)
            : Set.copyOf(stored).equals(Set.copyOf(expected)),
        () -> "the store has the likes " + likes + " in place of " + expected);
  }

  private void checkTagTotals(Model model) {
    Map<String, Counts> expected = new HashMap<>();
    model.tags.forEach(
        (id, some) ->
            some.forEach(
                tag ->
                    expected.merge(
                        tag,
                        model.counts(Model.allTime(id)).plus(Counts.of(Measure.CONTENTS, 1)),
                        Counts::plus)));
    same(
        "totals of tags",
        store
            .counts(Indexes.Table.TAGS.shelf(space.name()))
            .filter(row -> !row.isEmpty())
            .collect(Collectors.toMap(row -> row.key().id(), row -> row.counts().counted())),
        expected);
  }

  /** A like as a caller sees it. */
  record Dated(Model.Pair pair, long since) {
    static Dated of(Row.Liked row) {
      return new Dated(new Model.Pair(row.content(), row.user(), row.kind()), row.place().since());
    }
  }

  /** This needs no model: whatever was lost, likes are the likers plus the baselines. */
  private void checkLikers(
      Map<RowKey.Count, Counts> counts,
      Map<RowKey.Count, Counts> baselines,
      List<Row.Liked> likes) {
    Map<String, Counts> rest = new HashMap<>();
    counts.forEach(
        (row, all) -> rest.merge(row.id(), row.isTotal() ? all : Counts.ZERO, Counts::plus));
    baselines.forEach((row, part) -> rest.merge(row.id(), Counts.ZERO.minus(part), Counts::plus));
    likes.forEach(
        like ->
            rest.merge(like.content(), Counts.of(Measure.ofKind(like.kind()), -1), Counts::plus));
    rest.remove("");
    rest.forEach(
        (content, left) ->
            world.check(
                left.only(each -> each.type() == Measure.Type.KIND).isZero(),
                () -> "the stored likes of " + content + " differ from its likers by " + left));
  }

  private <K, V> void same(String what, Map<K, V> stored, Map<K, V> expected) {
    world.check(
        stored.equals(expected),
        () -> "stored " + what + " (left) are wrong: " + Maps.difference(stored, expected));
  }
}
