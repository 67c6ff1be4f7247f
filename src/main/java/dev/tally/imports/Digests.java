package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import java.util.List;

/** The names and digests by which the service remembers batches. */
final class Digests {
  private static final int HEX_DIGITS = 32;

  private Digests() {}

  /** The name of a batch that follows {@code past} and begins with {@code first}. */
  static String name(String past, Item first, int rival) {
    return hex(sha().putString(past, UTF_8).putInt(rival).putBytes(first.json()));
  }

  /** The name of a trace that imports with this label share. */
  static String trace(String label, String what) {
    return hex(sha().putString("trace\0" + label + "\0" + what, UTF_8));
  }

  /** A batch's digest. If its last row has not ended, it also tells how that row began. */
  static String of(List<Item> batch) {
    Item last = batch.get(batch.size() - 1);
    String all = hex(hash(batch));
    int length = last.cellText().length();
    return last.ended() ? all : all + "." + length + "." + cutShort(batch, length);
  }

  /**
   * How many of {@code batch} the recorded {@code digest} covers: all, all but a last row that has
   * been finished since, or -1 if it is of other items.
   */
  static int covered(String digest, List<Item> batch) {
    List<String> parts = Splitter.on('.').splitToList(digest);
    if (parts.get(0).equals(hex(hash(batch)))) {
      return batch.size();
    }
    Integer length = parts.size() == 3 ? Ints.tryParse(parts.get(1)) : null;
    boolean finished =
        length != null
            && length <= batch.get(batch.size() - 1).cellText().length()
            && parts.get(2).equals(cutShort(batch, length));
    return finished ? batch.size() - 1 : -1;
  }

  private static String cutShort(List<Item> batch, int length) {
    int last = batch.size() - 1;
    String cells = batch.get(last).cellText().substring(0, length);
    return hex(hash(batch.subList(0, last)).putString(cells, UTF_8)).substring(0, 16);
  }

  private static Hasher hash(List<Item> items) {
    Hasher hasher = sha();
    items.forEach(item -> hasher.putBytes(item.json()));
    return hasher;
  }

  private static Hasher sha() {
    return Hashing.sha256().newHasher();
  }

  private static String hex(Hasher hasher) {
    return hasher.hash().toString().substring(0, HEX_DIGITS);
  }
}
