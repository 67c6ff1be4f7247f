package dev.tally.query;

import com.google.common.math.LongMath;
import dev.tally.model.Ids;
import dev.tally.store.Indexes.Rank;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the heads of some indexes say of a sum of their numbers.
 *
 * @param depth how many were asked of each; a shorter head is the whole index
 * @param unbounded subjects of which they say nothing
 */
record Bounds(List<List<Rank>> heads, int depth, List<Rank> unbounded) {
  /** The subjects in the heads, each with the most that it can have, highest first. */
  List<Rank> candidates(Predicate<String> wanted) {
    long floor = lasts().mapToLong(Rank::count).reduce(0, LongMath::saturatedAdd);
    Map<String, Long> most = new HashMap<>();
    for (List<Rank> head : heads) {
      long last = head.size() < depth ? 0 : head.get(depth - 1).count();
      head.forEach(
          rank ->
              most.put(
                  rank.id(),
                  LongMath.saturatedAdd(most.getOrDefault(rank.id(), floor), rank.count() - last)));
    }
    unbounded.forEach(rank -> most.put(rank.id(), Long.MAX_VALUE));
    return most.entrySet().stream()
        .filter(each -> wanted.test(each.getKey()))
        .map(each -> new Rank(each.getKey(), each.getValue()))
        .sorted(Rank.ORDER)
        .toList();
  }

  /** Every other subject ranks below this, if there are others. Ties in an index go by id. */
  Optional<Rank> ofTheRest() {
    return unbounded.size() >= depth
        ? Optional.of(new Rank("", Long.MAX_VALUE))
        : lasts()
            .reduce(
                (one, other) ->
                    new Rank(
                        Ids.ORDER.compare(one.id(), other.id()) > 0 ? one.id() : other.id(),
                        LongMath.saturatedAdd(one.count(), other.count())));
  }

  private Stream<Rank> lasts() {
    return heads.stream().filter(head -> head.size() >= depth).map(head -> head.get(depth - 1));
  }
}
