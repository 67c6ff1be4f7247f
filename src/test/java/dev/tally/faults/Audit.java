package dev.tally.faults;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares one node's answers about one space with the ledger, once the load is over. */
record Audit(Caller caller, TallyProcess node, String space) {
  void assertAgreesWith(Ledger ledger) {
    caller.insist(node, "POST /v1/flush?space=" + space);
    // Rankings come from the store, where counts may come from the node's memory.
    Map<String, Long> storedViews = ranking("views");
    Map<String, Long> storedLikes = ranking("likes");
    for (JsonObject content : contents()) {
      String id = content.getString("id");
      String name = space + "/" + id;
      Ledger.Allowed allowed = ledger.allowed(space, id);
      assertWithin(content.getLong("views"), allowed.views(), "views of " + name);
      assertWithin(content.getLong("visitors"), allowed.visitors(), "visitors of " + name);

      Set<String> likers = likers(id);
      assertThat(Sets.difference(allowed.mustLike(), likers)).as("lost from " + name).isEmpty();
      assertThat(Sets.difference(likers, allowed.mayLike())).as("back on " + name).isEmpty();
      assertThat(content.getLong("likes")).as("likes of " + name).isEqualTo(likers.size());

      assertThat(List.of(storedViews.getOrDefault(id, 0L), storedLikes.getOrDefault(id, 0L)))
          .as("stored views and likes of " + name)
          .containsExactly(content.getLong("views"), content.getLong("likes"));
    }
    assertSpaceAddsUp("views", storedViews);
    assertSpaceAddsUp("likes", storedLikes);
    assertThat(caller.insist(node, "GET /v1/check?space=" + space).body())
        .contains("\"mismatches\":0");
  }

  List<JsonObject> contents() {
    return items("/v1/contents?id=" + String.join("&id=", Load.CONTENTS));
  }

  private void assertSpaceAddsUp(String count, Map<String, Long> byContent) {
    long sum = byContent.values().stream().mapToLong(Long::longValue).sum();
    assertThat(get("/v1/totals?").getLong(count)).as("total " + count).isEqualTo(sum);
    List<JsonObject> days = Caller.objects(get("/v1/days?"), "days");
    assertThat(days.stream().mapToLong(day -> day.getLong(count)).sum())
        .as(count + " by day")
        .isEqualTo(sum);
  }

  private static void assertWithin(long actual, Range<Long> allowed, String what) {
    assertThat(actual).as(what).isBetween(allowed.lowerEndpoint(), allowed.upperEndpoint());
  }

  private Map<String, Long> ranking(String by) {
    Map<String, Long> counts = new HashMap<>();
    items("/v1/top?period=all&limit=1000&by=" + by)
        .forEach(item -> counts.put(item.getString("id"), item.getLong("count")));
    return counts;
  }

  private Set<String> likers(String content) {
    Set<String> likers = new HashSet<>();
    String first = "/v1/contents/" + content + "/likes?limit=1000";
    for (String path = first; path != null; ) {
      JsonObject page = get(path);
      for (JsonObject like : Caller.objects(page, "items")) {
        assertThat(likers.add(like.getString("user"))).as("%s is listed once", like).isTrue();
      }
      String next = page.getString("next");
      path = next == null ? null : first + "&cursor=" + encode(next, UTF_8);
    }
    return likers;
  }

  private List<JsonObject> items(String path) {
    return Caller.objects(get(path), "items");
  }

  private JsonObject get(String path) {
    return caller.insist(node, "GET " + path + "&space=" + space).json();
  }
}
