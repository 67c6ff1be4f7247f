package dev.tally.faults;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A MongoDB fail point holds back one write of a node's flush, a later one each round, and the node
 * is frozen right there. The other node flushes past it before the write lands and the node wakes.
 */
class PausedFlusherIT extends Rig {
  private static final int HELD_MILLIS = 1_500;

  private RedisProcess redis;
  private MongoProcess mongo;
  private TallyProcess sleeper;
  private TallyProcess other;
  private Load load;

  @BeforeEach
  void startTwoNodes() {
    redis = redis();
    mongo = mongod("--setParameter", "enableTestCommands=1");
    sleeper = node(redis, mongo);
    // Its timer is too slow to matter, so the write that is held is the sleeper's.
    other = node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "10m");
    load = load(other, sleeper);
  }

  @Test
  void aFlusherThatWakesLateChangesNothing() {
    for (int round = 0; round < Form.pick(3, 16); round++) {
      freezeInAFlush(round);
      overtakeAndThaw();
    }
    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void aFlusherThatWakesAfterRedisWasEmptiedHarmsNoNewEvent() {
    for (int round = 0; round < 10; round++) {
      int writesLetThrough = round;
      load.losingWithANode(
          () -> {
            freezeInAFlush(writesLetThrough);
            redis.call("FLUSHALL");
          });
      overtakeAndThaw();
    }
    load.finishAndAudit();
  }

  private void freezeInAFlush(int writesLetThrough) {
    JsonObject hold =
        new JsonObject()
            .put("failCommands", List.of("insert", "update", "findAndModify", "delete"))
            .put("blockConnection", true)
            .put("blockTimeMS", HELD_MILLIS);
    long entered =
        admin(mongo, failPoint(JsonObject.of("skip", writesLetThrough)).put("data", hold))
            .getLong("count");
    admin(
        mongo,
        JsonObject.of(
            "waitForFailPoint", "failCommand", "timesEntered", entered + 1, "maxTimeMS", 60_000));
    sleeper.freeze();
    admin(mongo, failPoint("off"));
  }

  private void overtakeAndThaw() {
    caller.insist(other, "POST /v1/flush");
    pause(HELD_MILLIS);
    caller.insist(other, "POST /v1/flush");
    sleeper.thaw();
    load.awaitProgress();
  }

  private static JsonObject failPoint(Object mode) {
    return JsonObject.of("configureFailPoint", "failCommand", "mode", mode);
  }
}
