package dev.tally.testing;

import com.google.common.base.Suppliers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Empties a store when the test or the class that first asked for it ends. JUnit loads it as a
 * service, so no test can forget it. It relies on tests running one at a time.
 */
public final class StoreCleanup
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  private static final Supplier<Vertx> VERTX = Suppliers.memoize(Vertx::vertx);

  /** The removals by URL of each running test and class, innermost first. */
  private static final Deque<Map<String, Function<Vertx, Future<?>>>> SCOPES = new ArrayDeque<>();

  /** Outside a test, as in a benchmark, the store stays until its server ends. */
  static synchronized void add(String url, Function<Vertx, Future<?>> removal) {
    if (!SCOPES.isEmpty() && SCOPES.stream().noneMatch(scope -> scope.containsKey(url))) {
      SCOPES.element().put(url, removal);
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    enter();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    enter();
  }

  @Override
  public void afterEach(ExtensionContext context) throws TimeoutException {
    leave();
  }

  @Override
  public void afterAll(ExtensionContext context) throws TimeoutException {
    leave();
  }

  private static synchronized void enter() {
    SCOPES.push(new HashMap<>());
  }

  private static synchronized void leave() throws TimeoutException {
    for (var removal : SCOPES.pop().values()) {
      removal.apply(VERTX.get()).await(1, TimeUnit.MINUTES);
    }
  }
}
