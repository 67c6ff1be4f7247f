package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;
import static org.springframework.http.HttpMethod.PUT;

import example.PostController.Post;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.http.HttpMethod;

/** Needs a running Tally with this folder's tally.yaml. */
@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    // A first request on a busy build machine takes seconds.
    properties = {"spring.http.client.connect-timeout=30s", "spring.http.client.read-timeout=30s"})
class BoardTest {
  private final String id = "글 a+b&" + UUID.randomUUID();

  @Autowired private TestRestTemplate board;

  @Test
  void aReaderCountsOnceWithinTheCooldown() {
    call(GET, "?user=ann");
    call(GET, "?user=bo");
    assertThat(call(GET, "?user=ann")).isEqualTo(new Post(2, 0, null, 0));
  }

  @Test
  void aVoteReplacesTheUsersLastOne() {
    call(PUT, "/vote/up?user=ann");
    assertThat(call(PUT, "/vote/up?user=bo")).isEqualTo(new Post(0, 2, "up", 0));
    assertThat(call(PUT, "/vote/down?user=ann")).isEqualTo(new Post(0, 0, "down", 0));
  }

  @Test
  void aRepeatedShareCountsOnce() {
    String share = "/shares?user=ann&key=" + UUID.randomUUID();
    call(POST, share);
    assertThat(call(POST, share).shares()).isEqualTo(1);
    assertThat(call(POST, share + "-another").shares()).isEqualTo(2);
  }

  private Post call(HttpMethod method, String rest) {
    return board.exchange("/posts/{id}" + rest, method, null, Post.class, id).getBody();
  }
}
