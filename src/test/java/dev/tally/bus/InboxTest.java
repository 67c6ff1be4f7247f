package dev.tally.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.api.Operation;
import dev.tally.command.CounterVerticle;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InboxTest {
  private final Inbox inbox = new Inbox(2, 3);
  private final List<String> log = new ArrayList<>();

  private record Note(
      String name, Operation operation, boolean wantsReply, Promise<Void> done, List<String> log)
      implements Inbox.Request {
    @Override
    public int size() {
      return 1;
    }

    @Override
    public Future<?> serve() {
      log.add(name);
      return done.future();
    }

    @Override
    public void refuse(Problem problem) {
      log.add(name + " " + problem.status());
    }
  }

  @Test
  void sendsBeyondTheWindowWaitInOrderAndBeyondTheLimitAreRefused() {
    Promise<Void> first = send("a");
    Promise<Void> second = send("b");
    send("c");
    request("d", Operation.LIKE);
    send("e");
    send("f");
    assertThat(log).containsExactly("a", "b", "f 503");

    second.complete();
    assertThat(log).containsExactly("a", "b", "f 503", "c", "d");
    first.complete();
    assertThat(log).endsWith("d", "e");
  }

  @Test
  void aReadWaitsForEarlierSendsOnlyAndHoldsUpNothing() {
    Promise<Void> first = send("a");
    request("read", Operation.CONTENT);
    send("b");
    assertThat(log).containsExactly("a", "b");

    first.complete();
    assertThat(log).containsExactly("a", "b", "read");
  }

  @Test
  void whileAStoreIsAwayRequestsDoNotWaitBehindSends() {
    Promise<Void> first = send("a");
    send("b");
    send("c");
    send("d");
    request("read", Operation.CONTENT);

    first.fail(Problem.unavailable("the store is away"));

    assertThat(log).containsExactly("a", "b", "read 503", "c");
  }

  @Test
  void whatHasNotStartedWhenItIsAbandonedIsRefused() {
    send("a");
    request("read", Operation.FLUSH);
    send("b");
    send("c");
    Future<Void> drained = inbox.drain();
    assertThat(drained.isComplete()).isFalse();

    inbox.abandon(CounterVerticle.STOPPED);

    assertThat(log).containsExactly("a", "b", "c 503", "read 503");
    assertThat(drained.isComplete()).isTrue();
  }

  private Promise<Void> send(String name) {
    Note note = new Note(name, Operation.VIEW, false, Promise.promise(), log);
    inbox.add(note);
    return note.done();
  }

  private void request(String name, Operation operation) {
    inbox.add(new Note(name, operation, true, Promise.promise(), log));
  }
}
