package dev.tally.async;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ErrorWatchTest {
  private final List<Throwable> passedOn = new CopyOnWriteArrayList<>();
  private final Vertx vertx = Vertx.vertx().exceptionHandler(passedOn::add);
  private final Context context = vertx.getOrCreateContext();
  private final ErrorWatch watch = new ErrorWatch();
  private final Error error = new StackOverflowError();

  @BeforeEach
  void guard() {
    watch.guard(context);
  }

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void anErrorOnTheContextIsKeptAndAnExceptionIsNot() {
    context.runOnContext(
        turn -> {
          throw new IllegalStateException();
        });
    await().until(() -> passedOn.size() == 1);
    assertThat(watch.error()).isNull();

    context.runOnContext(
        turn -> {
          throw error;
        });
    await().until(() -> passedOn.size() == 2);
    assertThat(watch.error()).isSameAs(error);
  }

  @Test
  void anErrorIsFoundAmongTheCausesOfAFailure() {
    context.runOnContext(turn -> ErrorWatch.inspect(new IllegalStateException(error)));

    await().untilAsserted(() -> assertThat(watch.error()).isSameAs(error));
  }
}
