package dev.tally.imports;

import com.google.common.hash.Hashing;
import dev.tally.imports.input.SpaceRules;
import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;

/**
 * Tells a view that the service refused only because a later one of its day was imported first: one
 * that no counted view of this file explains.
 */
final class LostViews {
  private final SpaceRules space;
  private final long cooldown;
  private final long latestImported;

  /** The time of each viewer's last counted view of a content, oldest first. */
  private final Long2LongLinkedOpenHashMap counted = new Long2LongLinkedOpenHashMap();

  LostViews(SpaceRules space, long latestImported) {
    this.space = space;
    this.latestImported = latestImported;
    cooldown = space.cooldown().toMillis();
  }

  /** Give it the file's views in their order, which is that of time to within the cooldown. */
  boolean isLost(Item item, boolean wasCounted) {
    long at = item.at();
    if (cooldown == 0 || at == Item.UNDATED || at + cooldown > latestImported) {
      return false;
    }
    while (!counted.isEmpty() && counted.get(counted.firstLongKey()) < at - 2 * cooldown) {
      counted.removeFirstLong();
    }
    Item.View view = (Item.View) item.body();
    String viewer = view.user().isEmpty() ? view.ip() + '\0' + view.agent() : view.user();
    long key =
        Hashing.farmHashFingerprint64()
            .hashUnencodedChars(space.idOf(view.content()) + '\0' + viewer)
            .asLong();
    boolean isDue = !counted.containsKey(key) || at - counted.get(key) >= cooldown;
    if (wasCounted || isDue) {
      counted.putAndMoveToLast(key, at);
    }
    return isDue && !wasCounted;
  }
}
