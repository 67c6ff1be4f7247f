package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.imports.Destination.Progress;
import dev.tally.imports.Destination.Receipt;
import dev.tally.imports.Destination.Result;
import dev.tally.model.Problem;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Sends items so that each is applied once, however often and in whatever pieces they come.
 *
 * <p>The service records each batch, atomically with its items, under a name that it takes only
 * once. The name is a hash of everything before the batch, and of its first item; the record is the
 * batch's length and digest. So batches form a tree of all that was ever imported, and a file is a
 * path from its root. An import follows recorded batches as long as they match, and adds to the
 * tree from there. That one rule covers a repeat, a resumed run, a log that has grown, an older
 * copy of it, and two runs at once; and it never needs to read the file twice. A batch that begins
 * like a recorded one but differs takes the next free rival name.
 */
final class Upload {
  private static final int BATCH_ITEMS = 10_000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(1600);

  private final Destination service;
  private final Lookahead<Item> items;
  private final ImportType subject;
  private final Duration patience;
  private final Summary summary;
  private String past;
  private boolean toldOfRival;

  /** Items are taken for repeats only of those that were sent under the same {@code root}. */
  Upload(
      Destination service,
      Lookahead<Item> items,
      ImportType subject,
      String root,
      Duration patience,
      Summary summary) {
    this.service = service;
    this.items = items;
    this.subject = subject;
    this.past = root;
    this.patience = patience;
    this.summary = summary;
  }

  void run(LongConsumer onItemsDone) {
    long done = 0;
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
      Progress recorded = service.progress(name);
      if (recorded.lines() == 0) {
        send(name, batch);
        if (rival > 0 && !toldOfRival && subject == ImportType.VIEWS) {
          toldOfRival = true;
          summary.note(
              "From line %d on, the file begins like an earlier import but differs, so it was taken as new."
                  .formatted(batch.get(0).line()));
        }
        return batch.size();
      }
      int covered =
          recorded.lines() > batch.size()
              ? -1
              : Digests.covered(recorded.digest(), batch.subList(0, (int) recorded.lines()));
      if (covered >= 0) {
        summary.repeated("imported before", covered);
        past = name + recorded.digest();
        return covered;
      }
    }
  }

  private void send(String name, List<Item> batch) {
    String digest = Digests.of(batch);
    CompletableFuture<Receipt> inFlight =
        CompletableFuture.supplyAsync(() -> service.send(name, request(batch, digest)));
    batch(batch.size()); // Reads on meanwhile.
    Receipt receipt;
    try {
      receipt = inFlight.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
    List<Result> results = receipt.results();
    if (!receipt.applied() || results == null) {
      throw Problem.unavailable("another import of this file is running");
    }
    for (int i = 0; i < results.size(); i++) {
      book(batch.get(i), results.get(i));
    }
    past = name + digest;
  }

  private byte[] request(List<Item> batch, String digest) {
    var json = new ByteArrayOutputStream(batch.size() * 128);
    String list = subject == ImportType.COUNTS ? "baselines" : "events";
    json.writeBytes(
        "{\"from\":0,\"lines\":%s,\"digest\":\"%s\",\"%s\":["
            .formatted(batch.size(), digest, list)
            .getBytes(UTF_8));
    for (int i = 0; i < batch.size(); i++) {
      json.writeBytes(batch.get(i).json());
      json.write(i + 1 < batch.size() ? ',' : ']');
    }
    json.write('}');
    return json.toByteArray();
  }

  private void book(Item item, Result result) {
    if (result.error() != null) {
      summary.bad(item.line(), new BadLine(BadLine.printable(result.error()), ""));
    } else if ("bot".equals(result.reason())) {
      summary.uncounted("a crawler");
    } else if (Boolean.FALSE.equals(result.counted())) {
      summary.repeated("the same viewer again, within the cooldown", 1);
    } else if (Boolean.FALSE.equals(result.changed())) {
      summary.repeated("already so, or a later like or unlike is known", 1);
    } else {
      summary.applied(1);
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
