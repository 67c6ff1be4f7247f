package dev.tally.admin;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.tally.async.Sequence;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Checks the totals of tags against their contents. There may be millions of tags, so it keeps a
 * fixed number of checksums: a content adds to that of each of its tags, and the tag's row takes
 * the same away.
 */
final class TagAudit {
  private static final int CHECKSUMS = 1 << 16;

  private final Snapshot snapshot;
  private final long[] checksums = new long[CHECKSUMS];

  TagAudit(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  void add(Row.Count content) {
    content
        .description()
        .tags()
        .forEach(tag -> add(tag, content.counts().plus(Counts.of(Measure.CONTENTS, 1))));
  }

  private void add(String tag, Counts counts) {
    counts
        .counted()
        .measures()
        .forEach(
            (measure, count) ->
                checksums[slot(tag)] += count * (hash(tag + '\0' + measure.label()) | 1));
  }

  /** Call it after the last content. */
  Future<Void> report(Function<List<Check.Mismatch>, Future<Void>> output) {
    BitSet named = new BitSet();
    return eachPage(
            rows -> {
              rows.forEach(row -> add(row.key().id(), row.counts().negated()));
              return succeededFuture();
            })
        .compose(
            read ->
                wrong().findAny().isEmpty()
                    ? succeededFuture()
                    : eachPage(
                        rows ->
                            output.apply(
                                rows.stream()
                                    .map(row -> row.key().id())
                                    .filter(tag -> checksums[slot(tag)] != 0)
                                    .map(
                                        tag -> {
                                          named.set(slot(tag));
                                          return mismatch(
                                              "the totals of the tag "
                                                  + tag
                                                  + ", or of one that shares its checksum, are not the sum of its contents");
                                        })
                                    .toList())))
        .compose(
            done ->
                output.apply(
                    wrong()
                        .filter(slot -> !named.get(slot))
                        .mapToObj(slot -> mismatch("a tag has contents, but no row of totals"))
                        .toList()));
  }

  private IntStream wrong() {
    return IntStream.range(0, CHECKSUMS).filter(slot -> checksums[slot] != 0);
  }

  private Future<Void> eachPage(Function<List<Row.Count>, Future<Void>> use) {
    Scan scan = new Scan(snapshot, Indexes.Table.TAGS);
    return Sequence.repeat(
        () ->
            scan.fill()
                .compose(
                    filled -> {
                      List<Row.Count> rows = scan.rows.stream().map(Row.Count.class::cast).toList();
                      scan.rows.clear();
                      return use.apply(rows);
                    })
                .map(used -> scan.needsPage()));
  }

  private Check.Mismatch mismatch(String detail) {
    return new Check.Mismatch("mismatch", snapshot.space(), Subject.SPACE.storedId(), detail);
  }

  private static int slot(String tag) {
    return (int) hash(tag) & (CHECKSUMS - 1);
  }

  private static long hash(String text) {
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).asLong();
  }
}
