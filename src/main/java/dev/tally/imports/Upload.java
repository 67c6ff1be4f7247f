package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.imports.Destination.Progress;
import dev.tally.imports.Destination.Receipt;
import dev.tally.imports.Destination.Result;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends items so that each is applied once, however often and in whatever pieces they come.
 *
 * <p>The service records each batch, atomically with its items, under a name that it takes only
 * once. The name is a hash of everything before the batch, and of its first item; the record is the
 * batch's length and digest. So batches form a tree of all that was ever imported, and a file is a
 * path from its root. An import follows recorded batches as long as they match, and adds to the
 * tree from there. That one rule covers a repeat, a resumed run, a log that has grown, an older
 * copy of it, and two runs at once; and it never needs to read the file twice. A batch that begins
 * like a recorded one but differs takes the next free rival name, if {@link Overlaps} lets it.
 */
final class Upload {
  static final int BATCH_ITEMS = 10_000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final byte[] END = {'}'};
  private static final byte[] UNDATED_END = ",\"at\":0}".getBytes(UTF_8);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(1600);

  /** The batch that follows the first {@code start} items, ready to send. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Request(long start, String digest, byte[] json) {}

  private final Destination service;
  private final Lookahead<Item> items;
  private final ImportType type;
  private final Overlaps overlaps;
  private final Duration patience;
  private final Summary summary;
  private String past;
  private long done;
  private @Nullable Request prepared;

  /** The name of the first batch, which all copies of a growing file share. */
  private String file = "";

  /** Whether the next item has been sent already, while its row was still being written. */
  private boolean sentCut;

  /** Whether an earlier item of the current row has changed something. */
  private boolean rowChanged;

  /** Items are taken for repeats only of those that were sent under the same {@code root}. */
  Upload(
      Destination service,
      Lookahead<Item> items,
      ImportType type,
      String root,
      Overlaps overlaps,
      Duration patience,
      Summary summary) {
    this.service = service;
    this.items = items;
    this.type = type;
    this.past = root;
    this.overlaps = overlaps;
    this.patience = patience;
    this.summary = summary;
  }

  void run(LongConsumer onItemsDone) {
    while (items.peek(0) != null) {
      List<Item> batch = batch(0);
      int count = patiently(() -> settle(batch));
      items.drop(count);
      done += count;
      onItemsDone.accept(done);
    }
    patiently(
        () -> {
          service.flush();
          return 0;
        });
  }

  private List<Item> batch(int ahead) {
    return items.peek(ahead, BATCH_ITEMS, BATCH_BYTES, item -> item.json().length);
  }

  /** Finds the start of {@code batch} recorded, or sends it. Returns how many items are done. */
  private int settle(List<Item> batch) {
    for (int rival = 0; ; rival++) {
      String name = Digests.name(past, batch.get(0), rival);
      file = file.isEmpty() ? name : file;
      Progress recorded = service.progress(name);
      if (recorded.lines() == 0) {
        send(name, batch, rival > 0);
        return batch.size();
      }
      int covered =
          recorded.lines() > batch.size()
              ? -1
              : Digests.covered(recorded.digest(), batch.subList(0, (int) recorded.lines()));
      if (covered >= 0) {
        for (Item item : batch.subList(0, covered)) {
          if (item.isCrawl()) {
            summary.uncounted(Item.CRAWL);
          } else if (!item.more()) {
            summary.repeated("imported before");
          }
        }
        past = name + recorded.digest();
        sentCut = type == ImportType.VIEWS && covered < recorded.lines();
        return covered;
      }
    }
  }

  private void send(String name, List<Item> batch, boolean differs) {
    List<Item> sent = batch.subList(sentCut ? 1 : 0, batch.size());
    Request request =
        prepared != null && prepared.start == done && !sentCut
            ? prepared
            : request(done, batch, sent);
    CompletableFuture<Receipt> inFlight =
        CompletableFuture.supplyAsync(
            () -> {
              overlaps.check(batch, file, differs);
              // Side by side, since each write waits for the disk.
              var traces = CompletableFuture.runAsync(() -> overlaps.leaveTraces(batch, file));
              Receipt receipt = service.send(name, request.json);
              await(traces);
              return receipt;
            });
    Receipt receipt;
    try {
      List<Item> next = batch(batch.size()); // Reads on meanwhile.
      prepared = next.isEmpty() ? null : request(done + batch.size(), next, next);
    } finally {
      receipt = await(inFlight);
    }
    List<Result> results = receipt.results();
    if (!receipt.applied() || results == null) {
      throw Problem.unavailable("another import of this file is running");
    }
    for (int i = 0; i < results.size(); i++) {
      book(sent.get(i), results.get(i));
    }
    if (sentCut) {
      summary.bad(
          batch.get(0).line(),
          new BadLine("counted by an earlier import, as far as it was written then", ""));
    }
    sentCut = false;
    past = name + request.digest;
  }

  private static <T> T await(CompletableFuture<T> inFlight) {
    try {
      return inFlight.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  private Request request(long start, List<Item> all, List<Item> batch) {
    String digest = Digests.of(all);
    var json =
        new ByteArrayOutputStream(
            batch.stream().mapToInt(item -> item.json().length + 8).sum() + 128);
    String list = type == ImportType.COUNTS ? "baselines" : "events";
    json.writeBytes(opening(0, all.size(), digest, list).getBytes(UTF_8));
    for (int i = 0; i < batch.size(); i++) {
      byte[] item = batch.get(i).json();
      json.write(item, 0, item.length - 1);
      // Added only here, so that the digest of a view without a time stays what it has been.
      boolean undated = type == ImportType.VIEWS && batch.get(i).at() == Item.UNDATED;
      json.writeBytes(undated ? UNDATED_END : END);
      json.write(i + 1 < batch.size() ? ',' : ' ');
    }
    json.writeBytes("]}".getBytes(UTF_8));
    return new Request(start, digest, json.toByteArray());
  }

  /** A request up to the first item of its {@code list}. */
  static String opening(long from, long lines, String digest, String list) {
    return "{\"from\":%s,\"lines\":%s,\"digest\":\"%s\",\"%s\":["
        .formatted(from, lines, digest, list);
  }

  private void book(Item item, Result result) {
    boolean changed = rowChanged || !Boolean.FALSE.equals(result.changed());
    rowChanged = changed && item.more();
    if (item.more()) {
      return;
    }
    if (result.error() != null) {
      summary.bad(item.line(), new BadLine(BadLine.printable(result.error()), ""));
    } else if ("bot".equals(result.reason())) {
      summary.uncounted(Item.CRAWL);
    } else if (overlaps.isLost(item, Boolean.TRUE.equals(result.counted()))) {
      summary.lost();
    } else if (Boolean.FALSE.equals(result.counted())) {
      summary.repeated("the same viewer again, within the cooldown");
    } else if (!changed && item.isUnlike()) {
      summary.uncounted("an unlike or a deleted like, with no earlier like to take back");
    } else if (!changed) {
      summary.repeated("already so, or a later like or unlike is known");
    } else {
      summary.applied();
    }
  }

  private int patiently(Supplier<Integer> step) {
    long firstFailure = 0;
    Duration pause = Duration.ofMillis(50);
    for (int tries = 0; ; tries++) {
      try {
        return step.get();
      } catch (Problem problem) {
        firstFailure = tries == 0 ? System.nanoTime() : firstFailure;
        if (problem.status() != 503) {
          throw problem;
        } else if (System.nanoTime() - firstFailure >= patience.toNanos()) {
          throw Problem.unavailable(problem.detail() + "; run the command again to resume");
        }
        Uninterruptibles.sleepUninterruptibly(pause);
        pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
      }
    }
  }
}
