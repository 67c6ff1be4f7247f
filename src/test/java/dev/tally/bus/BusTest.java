package dev.tally.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tally.TallyClient;
import dev.tally.TallyEvent;
import dev.tally.TallyVerticle;
import dev.tally.api.Answer;
import dev.tally.testing.TestClock;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(VertxExtension.class)
class BusTest {
  private final TestClock clock = new TestClock();
  private @TempDir Path data;
  private EventBus bus;
  private TallyClient tally;
  private String deployment;

  @BeforeEach
  void deploy(Vertx vertx) {
    DeploymentOptions options = new DeploymentOptions().setConfig(Tour.config(data));
    deployment = vertx.deployVerticle(new TallyVerticle(clock, clock, true), options).await();
    bus = vertx.eventBus();
    tally = TallyClient.create(vertx);
  }

  @AfterEach
  void undeploy(Vertx vertx) {
    vertx.undeploy(deployment).await();
  }

  @Test
  void theClientDoesEveryOperation() {
    Tour.take(tally);
  }

  @Test
  void aCallCompletesOnItsCallersContext(Vertx vertx) {
    for (ThreadingModel model : List.of(ThreadingModel.EVENT_LOOP, ThreadingModel.WORKER)) {
      // More verticles than event loops, so that some share one.
      DeploymentOptions options = new DeploymentOptions().setThreadingModel(model).setInstances(20);
      vertx.deployVerticle(() -> this::viewAndStay, options).await();
    }
    assertThat(tally.content("77").await().views()).isEqualTo(40);
  }

  private Future<?> viewAndStay(Context context) {
    return tally
        .count(TallyEvent.view("77"))
        .map(viewed -> assertThat(Vertx.currentContext()).isSameAs(context));
  }

  @Test
  void plainMessagesAreAnsweredAsOnHttp() {
    JsonObject like = JsonObject.of("content", 77, "user", 10, "space", "photos");
    assertThat(request("like", like))
        .isEqualTo(JsonObject.of("liked", true, "changed", true, "likes", 1));
    assertThat(request("flush", null)).isEqualTo(new JsonObject());
    assertThat(request("top", JsonObject.of("space", "photos")).getJsonArray("items"))
        .isEqualTo(JsonArray.of(JsonObject.of("id", "77", "count", 1)));

    assertFails("like", JsonObject.of("content", "77"), 400, "user is required");
    assertFails("like", like.copy().put("usr", 1), 400, "usr is not a field");
    assertFails("like", "77", 400, "must be a JsonObject");
    assertFails("events", JsonObject.of("events", 7), 400, "must be a list");
    assertFails("like", like.copy().put("space", "none"), 404, "not declared");
  }

  @Test
  void aBurstOfSendsKeepsItsOrderAndShowsInTheNextRead() {
    int users = 4000;
    for (int user = 0; user < users; user++) {
      JsonObject event = JsonObject.of("content", "77", "user", user);
      bus.send("tally.unlike", event).send("tally.like", event).send("tally.view", event);
      if (user % 2 == 0) {
        bus.send("tally.unlike", event);
      }
    }

    JsonObject content = request("content", JsonObject.of("id", "77"));

    assertThat(content.getInteger("likes")).isEqualTo(users / 2);
    assertThat(content.getInteger("views")).isEqualTo(users);
    assertThat(metrics()).contains("tally_bus_dropped_total{reason=\"unavailable\"} 0.0");
  }

  @Test
  void sentEventsThatAreRefusedAreCounted() {
    JsonObject good = JsonObject.of("type", "view", "content", "77");
    bus.send("tally.like", JsonObject.of("content", "77"));
    bus.send("tally.events", JsonObject.of("events", JsonArray.of(good, new JsonObject(), 3)));

    assertThat(request("totals", null).getInteger("views")).isEqualTo(1);
    assertThat(metrics()).contains("tally_bus_dropped_total{reason=\"invalid\"} 3.0");
  }

  @Test
  void eachFlushIsPublishedFromThePresent(Vertx vertx) {
    tally.like("before", "10").await();
    undeploy(vertx);
    List<Changed> heard = new CopyOnWriteArrayList<>();
    List<JsonObject> plain = new CopyOnWriteArrayList<>();
    tally.space("default").onChanged(heard::add);
    bus.<JsonObject>consumer("tally.changed", message -> plain.add(message.body()));
    deploy(vertx);

    tally.space("photos").view("77", "10").await();
    tally
        .events(IntStream.range(0, 2500).mapToObj(id -> TallyEvent.view("c" + id)).toList())
        .await();
    clock.advance(Duration.ofSeconds(2));
    await().atMost(Duration.ofMinutes(1)).until(() -> plain.size() == 4 && heard.size() == 3);

    assertThat(heard.stream().flatMap(changed -> changed.items().stream()).map(Answer.Content::id))
        .hasSize(2500)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.startsWith("c"));
    assertThat(plain)
        .contains(
            new JsonObject(
                """
                {"space":"photos","items":[{"id":"77","likes":0,"views":1,"visitors":1,"kinds":{"star":{"count":0}}}]}"""));

    tally.delete("c7").await();
    await().atMost(Duration.ofMinutes(1)).until(() -> heard.size() == 4);
    assertThat(heard.get(3).items())
        .containsExactly(
            new Answer.Content(
                "c7", 0, 0, 0, null, null, null, null, null, null, null, null, null));
  }

  private JsonObject request(String operation, Object body) {
    return bus.<JsonObject>request("tally." + operation, body).await().body();
  }

  private String metrics() {
    return bus.<String>request("tally.metrics", null).await().body();
  }

  private void assertFails(String operation, Object body, int status, String detail) {
    assertThatThrownBy(() -> request(operation, body))
        .hasMessageContaining(detail)
        .isInstanceOfSatisfying(
            ReplyException.class, failure -> assertThat(failure.failureCode()).isEqualTo(status));
  }
}
