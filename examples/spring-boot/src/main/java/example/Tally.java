package example;

import java.util.Map;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.annotation.PutExchange;

/** The routes that the board calls. Spring writes the client, and escapes the ids. */
@HttpExchange("/v1/contents/{id}")
interface Tally {
  record Content(long views, Map<String, Votes> choices, Map<String, Long> counters) {}

  record Votes(long score, String chosen) {}

  @GetExchange
  Content content(@PathVariable String id, @RequestParam String user);

  @PostExchange("/views")
  void view(@PathVariable String id, @RequestParam String user);

  @PutExchange("/likes/{user}")
  void like(@PathVariable String id, @PathVariable String user, @RequestParam String kind);

  @PostExchange("/counters/{name}")
  void add(
      @PathVariable String id,
      @PathVariable String name,
      @RequestHeader("Idempotency-Key") String key);
}
