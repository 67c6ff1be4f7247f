package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A node's answer. The status is 0 if none came, and the body then says why. */
record Reply(int status, String body, @Nullable String retryAfter, Duration took) {
  /** The promise is 2 s. The rest is for a machine that runs every server and the load at once. */
  static final Duration PROMPT = Duration.ofSeconds(5);

  boolean isOk() {
    return status == 200 || status == 204;
  }

  /** Whether a caller should try again. Any other failure is a fault of the service. */
  boolean isRetryable() {
    return status == 0 || status == 503;
  }

  JsonObject json() {
    assertThat(status).as(body).isEqualTo(200);
    return new JsonObject(body);
  }

  void assertPromptRefusal() {
    assertThat(status).as(body).isEqualTo(503);
    assertThat(retryAfter).as("Retry-After").isNotNull();
    assertThat(took).as("the wait for a 503").isLessThan(PROMPT);
  }
}
