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
  interface Request {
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
    final Request request;
    boolean running;

    Turn(Request request, boolean running) {
      this.request = request;
      this.running = running;
    }
  }

  private final int maxRunning;
  private final int maxWaiting;
  private final Deque<Request> line = new ArrayDeque<>();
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

  void add(Request request) {
    if (waiting + request.size() > maxWaiting && waiting > 0) {
      request.refuse(FULL);
      return;
    }
    waiting += request.size();
    repliesInLine += request.wantsReply() ? 1 : 0;
    line.add(request);
    advance();
  }

  /** Completes once no request waits any more. */
  Future<Void> drain() {
    draining = true;
    advance();
    return drained.future();
  }

  /** Refuses the requests that have not started. */
  void abandon(Problem problem) {
    for (Request request = line.poll(); request != null; request = line.poll()) {
      leave(request);
      request.refuse(problem);
    }
    for (Turn turn : List.copyOf(turns)) {
      if (!isSentWrite(turn.request)) {
        turn.request.refuse(problem);
      }
    }
    turns.clear();
    advance();
  }

  private void advance() {
    // A request that is invalid ends at once, and a long run of them must not recurse.
    if (advancing) {
      return;
    }
    advancing = true;
    while (true) {
      if (!turns.isEmpty() && !turns.element().running) {
        end(turns.remove().request);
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

  private void start(Request request) {
    leave(request);
    if (isSentWrite(request)) {
      Turn turn = new Turn(request, true);
      turns.add(turn);
      running += request.size();
      request.serve().onComplete((answer, failure) -> served(turn, failure));
    } else if (!turns.isEmpty() && observes(request.operation())) {
      waiting += request.size();
      turns.add(new Turn(request, false));
    } else {
      request.serve();
    }
  }

  private void end(Request request) {
    if (!isSentWrite(request)) {
      waiting -= request.size();
      request.serve();
    }
  }

  private void served(Turn turn, @Nullable Throwable failure) {
    turn.running = false;
    running -= turn.request.size();
    if (failure instanceof Problem problem && problem.status() == 503 && repliesInLine > 0) {
      // While a store is away the line hardly moves, and a caller must hear so in good time.
      List<Request> asked = line.stream().filter(Request::wantsReply).toList();
      line.removeIf(Request::wantsReply);
      asked.forEach(this::leave);
      asked.forEach(request -> request.refuse(problem));
    }
    advance();
  }

  private void leave(Request request) {
    waiting -= request.size();
    repliesInLine -= request.wantsReply() ? 1 : 0;
  }

  /** Corrections are left out: one may take minutes. */
  private static boolean isSentWrite(Request request) {
    return !request.wantsReply()
        && request.operation().scope() == Scope.WRITE
        && !observes(request.operation());
  }

  private static boolean observes(Operation operation) {
    return operation.scope() == Scope.READ || operation == Operation.FLUSH;
  }
}
