package dev.tally.bus;

import dev.tally.api.Operation;
import dev.tally.config.Scope;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the bus the back-pressure that it lacks. A caller who waits for replies paces itself; one
 * who only sends does not, and a burst would wait in the counter until its deadline passed. So only
 * so many sent events run at once, and the rest wait here in order, up to a limit.
 *
 * <p>A read or a flush starts once the writes sent before it are done, since the sender has no
 * other way to know. It holds up nothing meanwhile.
 */
final class Inbox {
  static final Problem FULL =
      Problem.unavailable("the service is full: too many messages are waiting");

  /** A message, as far as its turn depends on it. */
  interface Letter {
    Operation operation();

    boolean wantsReply();

    /** How many events it holds, and at least one. */
    int size();

    /** Runs it and answers it. */
    Future<?> serve();

    void refuse(Problem problem);
  }

  /** A sent write that has started, or a read that waits for all those before it. */
  private static final class Turn {
    final Letter letter;
    boolean running;

    Turn(Letter letter, boolean running) {
      this.letter = letter;
      this.running = running;
    }
  }

  private final int maxRunning;
  private final int maxWaiting;
  private final Deque<Letter> line = new ArrayDeque<>();
  private final Deque<Turn> turns = new ArrayDeque<>();
  private final Promise<Void> drained = Promise.promise();
  private int running;
  private int waiting;
  private int repliesInLine;
  private boolean advancing;
  private boolean draining;

  Inbox(int maxRunning, int maxWaiting) {
    this.maxRunning = maxRunning;
    this.maxWaiting = maxWaiting;
  }

  void add(Letter letter) {
    if (waiting + letter.size() > maxWaiting && waiting > 0) {
      letter.refuse(FULL);
      return;
    }
    waiting += letter.size();
    repliesInLine += letter.wantsReply() ? 1 : 0;
    line.add(letter);
    advance();
  }

  /** Completes once no letter waits any more. */
  Future<Void> drain() {
    draining = true;
    advance();
    return drained.future();
  }

  /** Refuses the letters that have not started. */
  void abandon(Problem problem) {
    for (Letter letter = line.poll(); letter != null; letter = line.poll()) {
      leave(letter);
      letter.refuse(problem);
    }
    for (Turn turn : List.copyOf(turns)) {
      if (!isSentWrite(turn.letter)) {
        turn.letter.refuse(problem);
      }
    }
    turns.clear();
    advance();
  }

  private void advance() {
    // A letter that is invalid ends at once, and a long run of them must not recurse.
    if (advancing) {
      return;
    }
    advancing = true;
    while (true) {
      if (!turns.isEmpty() && !turns.element().running) {
        end(turns.remove().letter);
      } else if (!line.isEmpty() && (running < maxRunning || !isSentWrite(line.element()))) {
        start(line.remove());
      } else {
        break;
      }
    }
    advancing = false;
    if (draining && line.isEmpty() && turns.isEmpty()) {
      drained.tryComplete();
    }
  }

  private void start(Letter letter) {
    leave(letter);
    if (isSentWrite(letter)) {
      Turn turn = new Turn(letter, true);
      turns.add(turn);
      running += letter.size();
      letter.serve().onComplete((answer, failure) -> served(turn, failure));
    } else if (!turns.isEmpty() && observes(letter.operation())) {
      waiting += letter.size();
      turns.add(new Turn(letter, false));
    } else {
      letter.serve();
    }
  }

  private void end(Letter letter) {
    if (!isSentWrite(letter)) {
      waiting -= letter.size();
      letter.serve();
    }
  }

  private void served(Turn turn, @Nullable Throwable failure) {
    turn.running = false;
    running -= turn.letter.size();
    if (failure instanceof Problem problem && problem.status() == 503 && repliesInLine > 0) {
      // While a store is away the line hardly moves, and a caller must hear so in good time.
      List<Letter> asked = line.stream().filter(Letter::wantsReply).toList();
      line.removeIf(Letter::wantsReply);
      asked.forEach(this::leave);
      asked.forEach(letter -> letter.refuse(problem));
    }
    advance();
  }

  private void leave(Letter letter) {
    waiting -= letter.size();
    repliesInLine -= letter.wantsReply() ? 1 : 0;
  }

  /** Corrections are left out: one may take minutes. */
  private static boolean isSentWrite(Letter letter) {
    return !letter.wantsReply()
        && letter.operation().scope() == Scope.WRITE
        && !observes(letter.operation());
  }

  private static boolean observes(Operation operation) {
    return operation.scope() == Scope.READ || operation == Operation.FLUSH;
  }
}
