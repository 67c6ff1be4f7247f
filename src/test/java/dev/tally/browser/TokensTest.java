package dev.tally.browser;

import static dev.tally.browser.Jwts.SECRET;
import static dev.tally.browser.Jwts.YEAR_2100;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestClock;
import dev.tally.testing.TestTally;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TokensTest {
  private static TestTally tally;
  private static Visitor visitor;

  @BeforeAll
  static void start() {
    tally = Visitor.start(Mode.EMBEDDED, "{'jwtSecret':'" + SECRET + "'}");
    visitor = new Visitor(tally);
  }

  @AfterAll
  static void stop() {
    tally.close();
  }

  @Test
  void aSitesJwtLikesAsItsSubject() {
    visitor.holding(Jwts.of("앨리스")).ok("PUT", "/public/like?id=/jwt");
    visitor
        .holding(Jwts.signed(SECRET, "{'sub':30,'exp':" + YEAR_2100 + ",'aud':'blog'}"))
        .ok("PUT", "/public/like?id=/jwt");
    assertThat(likers("/jwt")).containsExactlyInAnyOrder("앨리스", "30");
  }

  @Test
  void aJwtNeedsTheSecretAnExpiryAndASubject() {
    String claims = "{'sub':'alice','exp':" + YEAR_2100 + "}";
    String unsigned = Jwts.part("{'alg':'none'}") + "." + Jwts.part(claims);
    for (String token :
        List.of(
            Jwts.signed("another-secret-of-32-characters-or-more", claims),
            unsigned,
            unsigned + ".",
            Jwts.signed(SECRET, "{'sub':'alice'}"),
            Jwts.signed(SECRET, "{'sub':'alice','exp':'never'}"),
            Jwts.signed(SECRET, "{'sub':'alice','exp':" + TestClock.START.getEpochSecond() + "}"),
            Jwts.signed(SECRET, "{'sub':'alice','nbf':" + YEAR_2100 + ",'exp':" + YEAR_2100 + "}"),
            Jwts.signed(SECRET, "{'exp':" + YEAR_2100 + "}"),
            Jwts.signed(SECRET, "{'sub':['alice'],'exp':" + YEAR_2100 + "}"),
            Jwts.signed(SECRET, "[]"),
            TestTally.KEY)) {
      visitor.holding(token).refused("PUT", "/public/like?id=/refused", 401, "JWT");
    }
    Visitor elsewhere = visitor.with("Origin", "https://other.example").holding(unsigned);
    elsewhere.refused("PUT", "/public/like?id=a&space=other", 401, "jwtSecret");
    assertThat(likers("/refused")).isEmpty();
  }

  @Test
  void aTokenThatABrowserMadeIsSignedForTheSameLikerAndChargedOnce() {
    try (TestTally strict = Visitor.start(Mode.EMBEDDED, "{'limits':{'tokensPerDay':1}}")) {
      Visitor first = new Visitor(strict).holding("new." + "a".repeat(32));
      first.ok("PUT", "/public/like?id=/made");
      assertThat(first.counts("/made").getBoolean("liked")).isTrue();
      assertThat(first.withNewToken().counts("/made").getBoolean("liked")).isTrue();

      Visitor second = first.holding("new." + "b".repeat(32));
      assertThat(second.counts("/made").getBoolean("liked")).isFalse();
      second.refused("PUT", "/public/like?id=/made", 429, "tokensPerDay");
    }
  }

  @Test
  void anAnonymousLikerIsNeverASitesUser() {
    visitor.withNewToken().ok("PUT", "/public/like?id=/anonymous");
    String name = likers("/anonymous").get(0).substring(1);
    visitor.holding(Jwts.of(name)).ok("DELETE", "/public/like?id=/anonymous");
    visitor
        .holding(Jwts.of("\\u001f" + name))
        .refused("DELETE", "/public/like?id=/anonymous", 401, "control characters");
    assertThat(likers("/anonymous")).containsExactly("\u001f" + name);
  }

  @Test
  void aDamagedTokenIsRefused() {
    Random random = new Random(6);
    String anonymous = visitor.ok("POST", "/public/token").getString("token");
    for (String genuine : List.of(anonymous, Jwts.of("alice"))) {
      for (int i = 0; i < 100; i++) {
        // The last character of Base64 has spare bits, so a change there may mean the same.
        int at = random.nextInt(genuine.length() - 2);
        String damaged =
            genuine.substring(0, at)
                + (char) ('!' + random.nextInt(94))
                + genuine.substring(at + random.nextInt(3));
        if (!damaged.equals(genuine)) {
          visitor.holding(damaged).refused("PUT", "/public/like?id=/damaged", 401, "");
        }
      }
    }
  }

  @Test
  void anAnonymousTokenHoldsOnlyInItsSpace() {
    Visitor elsewhere = visitor.withNewToken().with("Origin", "https://other.example");
    elsewhere.refused("PUT", "/public/like?id=a&space=other", 401, "not one of this space's");
  }

  @ParameterizedTest
  @EnumSource
  void anAnonymousTokenOutlivesARestartWithANewKeyUntilTheSpaceTurnsThemOff(Mode mode) {
    try (TestTally own = Visitor.start(mode, "{}")) {
      Visitor liker = new Visitor(own).withNewToken();
      liker.ok("PUT", "/public/like?id=/kept");
      own.config().put("apiKey", "a-rotated-key");
      own.restart();
      assertThat(liker.counts("/kept").getBoolean("liked")).isTrue();

      own.config().getJsonObject("spaces").getJsonObject("default").put("anonymousLikes", false);
      own.restart();
      liker.refused("PUT", "/public/like?id=/kept", 401, "no anonymous tokens");
      liker.refused("POST", "/public/token", 403, "anonymousLikes");
    }
  }

  @Test
  void anAnonymousTokenHoldsOnAnotherNode() {
    try (TestTally first = Visitor.start(Mode.SERVERS, "{}");
        TestTally second = first.anotherNode()) {
      Visitor liker = new Visitor(first).withNewToken();
      liker.ok("PUT", "/public/like?id=/shared");
      assertThat(new Visitor(second, liker.headers()).counts("/shared").getBoolean("liked"))
          .isTrue();
    }
  }

  private static List<String> likers(String id) {
    return TestTally.objects(tally.get("/v1/contents/-/likes?id=" + id), "items").stream()
        .map(liker -> liker.getString("user"))
        .toList();
  }
}
