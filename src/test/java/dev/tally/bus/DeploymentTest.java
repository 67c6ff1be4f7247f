package dev.tally.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import dev.tally.TallyClient;
import dev.tally.TallyEvent;
import dev.tally.TallyVerticle;
import dev.tally.async.Sequence;
import dev.tally.model.Problem;
import dev.tally.testing.Mode;
import dev.tally.testing.Ports;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.json.JsonObject;
import io.vertx.junit5.VertxExtension;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(VertxExtension.class)
class DeploymentTest {
  private @TempDir Path data;

  @ParameterizedTest
  @EnumSource
  void itLeavesNothingBehindAfterAStopOrAFailedStart(Mode mode, Vertx vertx) throws Exception {
    int port = Ports.free();
    JsonObject config = mode.config(data).put("apiKey", "key").put("port", port);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    TallyClient tally = TallyClient.create(vertx);

    for (long views = 1; views <= 2; views++) {
      try (ServerSocket rival = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        assertThatThrownBy(() -> deploy(vertx, config))
            .hasMessageContaining("cannot listen on 127.0.0.1:" + rival.getLocalPort());
      }
      assertClean(vertx, before);

      String deployment = deploy(vertx, config);
      assertThat(tally.count(TallyEvent.view("77")).await().views()).isEqualTo(views);
      assertThat(codecs(vertx)).isNotEmpty();
      vertx.undeploy(deployment).await();
      assertClean(vertx, before);
      Tour.assertFails(tally.totals(), 503, "no Tally answers at tally");
    }
  }

  @Test
  void twoLiveSideBySideAtDifferentAddresses(Vertx vertx) {
    String first = deploy(vertx, Tour.config(data.resolve("a")));
    JsonObject second = Tour.config(data.resolve("b"));
    assertThatThrownBy(() -> deploy(vertx, second)).hasMessageContaining("address tally is taken");
    String other = deploy(vertx, second.put("address", "other"));

    TallyClient.create(vertx).like("77", "10").await();
    JsonObject like = JsonObject.of("content", "77", "user", "20");
    assertThat(
            vertx
                .eventBus()
                .<JsonObject>request("other.like", like)
                .await()
                .body()
                .getInteger("likes"))
        .isEqualTo(1);
    vertx.undeploy(first).await();

    assertThat(TallyClient.create(vertx, "other").content("77", "10").await().liked()).isFalse();
    vertx.undeploy(other).await();
  }

  @Test
  void everyCallerHearsOfAnUndeploymentAndEveryAnsweredViewIsKept(Vertx vertx)
      throws TimeoutException {
    String deployment = deploy(vertx, Tour.config(data));
    TallyClient tally = TallyClient.create(vertx);
    DeliveryOptions patient = new DeliveryOptions().setSendTimeout(Duration.ofHours(1).toMillis());
    Supplier<Future<?>> typed = () -> tally.count(TallyEvent.view("77"));
    Supplier<Future<?>> plain =
        () -> vertx.eventBus().request("tally.view", JsonObject.of("id", "77"), patient);
    AtomicLong answered = new AtomicLong();
    List<Future<Void>> callers = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      Supplier<Future<?>> call = i % 2 == 0 ? typed : plain;
      vertx
          .deployVerticle(
              context -> {
                callers.add(
                    Sequence.repeat(
                        () -> call.get().map(answer -> answered.incrementAndGet() > 0)));
                return Future.succeededFuture();
              })
          .await();
    }
    await().atMost(Duration.ofMinutes(1)).until(() -> answered.get() > 2000);

    vertx.undeploy(deployment).await();

    Future.join(callers).otherwiseEmpty().await(1, TimeUnit.MINUTES);
    assertThat(callers).extracting(Future::cause).allMatch(DeploymentTest::isUnavailable);
    deployment = deploy(vertx, Tour.config(data));
    assertThat(tally.content("77").await().views()).isEqualTo(answered.get());
    vertx.undeploy(deployment).await();
  }

  @Test
  void whatWasSentBeforeAnUndeploymentIsCounted(Vertx vertx) {
    String deployment = deploy(vertx, Tour.config(data));
    for (int i = 0; i < 5000; i++) {
      vertx.eventBus().send("tally.view", JsonObject.of("id", "77"));
    }
    vertx.undeploy(deployment).await();

    deployment = deploy(vertx, Tour.config(data));
    assertThat(TallyClient.create(vertx).content("77").await().views()).isEqualTo(5000);
    vertx.undeploy(deployment).await();
  }

  /** With one event loop, what the caller sends is still on its way when the stop begins. */
  @Test
  void whatIsOnItsWayAtAnUndeploymentIsServedOrRefused() throws TimeoutException {
    Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    try {
      String deployment = deploy(vertx, Tour.config(data));
      List<Future<?>> requests = new ArrayList<>();
      Promise<Void> undeployed = Promise.promise();
      vertx.runOnContext(
          turn -> {
            for (int i = 0; i < 100; i++) {
              vertx.eventBus().send("tally.view", JsonObject.of("id", "sent"));
            }
            requestEachTurn(vertx, requests, undeployed.future());
            vertx.undeploy(deployment).onComplete(undeployed);
          });
      undeployed
          .future()
          .compose(done -> Future.join(requests).otherwiseEmpty())
          .await(1, TimeUnit.MINUTES);

      deploy(vertx, Tour.config(data));
      TallyClient tally = TallyClient.create(vertx);
      assertThat(tally.content("sent").await().views()).isEqualTo(100);
      assertThat(tally.content("asked").await().views())
          .isPositive()
          .isEqualTo(requests.stream().filter(Future::succeeded).count());
      assertThat(requests)
          .filteredOn(Future::failed)
          .extracting(Future::cause)
          .isNotEmpty()
          .allMatch(DeploymentTest::isUnavailable);
    } finally {
      vertx.close().await();
    }
  }

  private static void requestEachTurn(Vertx vertx, List<Future<?>> requests, Future<?> end) {
    if (!end.isComplete()) {
      requests.add(vertx.eventBus().request("tally.view", JsonObject.of("id", "asked")));
      vertx.runOnContext(turn -> requestEachTurn(vertx, requests, end));
    }
  }

  private static boolean isUnavailable(Throwable failure) {
    return failure instanceof ReplyException reply
        ? reply.failureCode() == 503 || reply.failureType() == ReplyFailure.NO_HANDLERS
        : failure instanceof Problem problem && problem.status() == 503;
  }

  private static String deploy(Vertx vertx, JsonObject config) {
    return vertx
        .deployVerticle(TallyVerticle.class.getName(), new DeploymentOptions().setConfig(config))
        .await();
  }

  /** The threads that may stay are Vert.x's own and the JVM's. */
  private static void assertClean(Vertx vertx, Set<Thread> before)
      throws ReflectiveOperationException {
    assertThat(vertx.deploymentIDs()).isEmpty();
    assertThat(codecs(vertx)).isEmpty();
    assertThat((Map<?, ?>) field(vertx.eventBus(), "handlerMap")).isEmpty();
    assertThat(LocalCalls.of(vertx)).isEmpty();
    await()
        .atMost(Duration.ofSeconds(20))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () ->
                assertThat(Sets.difference(Thread.getAllStackTraces().keySet(), before))
                    .extracting(Thread::getName)
                    .allMatch(
                        name ->
                            name.matches(
                                "(vert\\.?x-|globalEventExecutor|process reaper|Cleaner-).*")));
  }

  /** Vert.x has no public way to list them. */
  private static Map<?, ?> codecs(Vertx vertx) throws ReflectiveOperationException {
    return (Map<?, ?>) field(field(vertx.eventBus(), "codecManager"), "userCodecMap");
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
