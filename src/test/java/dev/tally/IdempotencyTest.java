package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdempotencyTest extends BothModes {
  @Override
  String settings() {
    return json("{'spaces':{'default':{'kinds':['like','star']}}}").encode();
  }

  @Test
  void aKeyOnAnotherEventIsRefusedAndChangesNothing() {
    assertThat(keyed("PUT", "77/likes/ann").statusCode()).isEqualTo(200);

    for (int day = 0; day < 2; day++) {
      assertProblem(keyed("PUT", "77/likes/bo"), 422, "another event");
      assertProblem(keyed("PUT", "78/likes/ann"), 422, "another event");
      assertProblem(keyed("PUT", "77/likes/ann?kind=star"), 422, "another event");
      assertProblem(keyed("DELETE", "77/likes/ann"), 422, "another event");
      assertProblem(keyed("POST", "77/views?user=ann"), 422, "another event");
      assertThat(new JsonObject(keyed("PUT", "77/likes/ann").body()))
          .isEqualTo(json("{'liked':true,'changed':false,'likes':1}"));
      tally.clock().advance(Duration.ofHours(20));
      tally.restart();
    }
    assertThat(tally.get("/v1/totals"))
        .isEqualTo(json("{'views':0,'visitors':0,'likes':1,'kinds':{'star':{'count':0}}}"));
  }

  @Test
  void inABatchItIsThatEventsErrorAndARetryMayComeFromAnotherAddress() {
    List<JsonObject> results =
        tally.events(
            "default",
            List.of(
                json("{'type':'view','content':'77','ip':'192.0.2.1','key':'k'}"),
                json("{'type':'view','content':'77','ip':'192.0.2.2','at':5,'key':'k'}"),
                json("{'type':'view','content':'78','ip':'192.0.2.1','key':'k'}"),
                json("{'type':'view','content':'78','ip':'192.0.2.1','key':'other'}")));

    assertThat(results.get(0)).isEqualTo(json("{'counted':true}")).isEqualTo(results.get(3));
    assertThat(results.get(1)).isEqualTo(json("{'counted':false,'reason':'duplicate'}"));
    assertThat(results.get(2).getString("error")).contains("another event");
  }

  private HttpResponse<String> keyed(String method, String path) {
    return tally.send(method, "/v1/contents/" + path, null, "Idempotency-Key", "k");
  }
}
