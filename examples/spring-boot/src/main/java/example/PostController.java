package example;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The user is a parameter only to keep this short. A real site takes it from its login. */
@RestController
@RequestMapping("/posts/{id}")
class PostController {
  enum Vote {
    up,
    down
  }

  record Post(long views, long score, String myVote, long shares) {}

  private final Tally tally;

  PostController(Tally tally) {
    this.tally = tally;
  }

  @GetMapping
  Post show(@PathVariable String id, @RequestParam String user) {
    tally.view(id, user);
    return read(id, user);
  }

  @PutMapping("/vote/{vote}")
  Post vote(@PathVariable String id, @PathVariable Vote vote, @RequestParam String user) {
    tally.like(id, user, vote.name());
    return read(id, user);
  }

  /** The page makes a random key for each click, so that a repeated request counts once. */
  @PostMapping("/shares")
  Post share(@PathVariable String id, @RequestParam String user, @RequestParam String key) {
    tally.add(id, "shares", key);
    return read(id, user);
  }

  private Post read(String id, String user) {
    Tally.Content content = tally.content(id, user);
    Tally.Votes votes = content.choices().get("vote");
    return new Post(
        content.views(), votes.score(), votes.chosen(), content.counters().get("shares"));
  }
}
