package dev.tally.browser;

import static dev.tally.browser.Jwts.SECRET;
import static dev.tally.browser.Jwts.YEAR_2100;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestClock;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TokensTest {
  private static final String CLAIM = "/public/claim";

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

  @ParameterizedTest
  @EnumSource
  void aUserClaimsTheLikesOfASignedTokenAndOfOneThatABrowserMade(Mode mode) {
    try (TestTally own = Visitor.start(mode, "{'jwtSecret':'" + SECRET + "'}")) {
      Visitor guest = new Visitor(own);
      Visitor ann = guest.holding(Jwts.of("ann"));
      ann.ok("PUT", "/public/like?id=/both");
      String signed = guest.ok("POST", "/public/token").getString("token");
      for (String token : List.of(signed, "new." + "c".repeat(32))) {
        String id = "/" + token.substring(0, 3);
        guest.holding(token).ok("PUT", "/public/like?id=/both");
        guest.holding(token).ok("PUT", "/public/like?id=" + id);
        for (int repeat = 0; repeat < 2; repeat++) {
          assertThat(ann.sending(claimOf(token)).send("POST", CLAIM).statusCode()).isEqualTo(204);
        }
        for (String liked : List.of("/both", id)) {
          assertThat(ann.counts(liked).getMap())
              .containsEntry("liked", true)
              .containsEntry("likes", 1);
          assertThat(guest.holding(token).counts(liked).getBoolean("liked")).isFalse();
        }
      }
    }
  }

  @Test
  void aClaimNeedsAUsersJwtAndAGenuineAnonymousToken() {
    String token = visitor.ok("POST", "/public/token").getString("token");
    visitor.holding(token).ok("PUT", "/public/like?id=/unclaimed");
    Visitor claiming = visitor.sending(claimOf(token));
    claiming.refused("POST", CLAIM, 401, "logged-in user");
    claiming.withNewToken().refused("POST", CLAIM, 401, "logged-in user");
    claiming.holding("new." + "d".repeat(32)).refused("POST", CLAIM, 401, "logged-in user");

    Visitor ann = claiming.holding(Jwts.of("ann"));
    ann.with("Origin", "https://other.example").refused("POST", CLAIM, 403, "Origin");
    String user = likers("/unclaimed").get(0);
    String forged = token.substring(0, token.length() - 22) + "A".repeat(22);
    for (String other : List.of(forged, user, "bob", Jwts.of("bob"), "")) {
      ann.sending(claimOf(other)).refused("POST", CLAIM, 400, "not one of this space's");
    }
    ann.sending("").refused("POST", CLAIM, 400, "token is required");
    ann.sending(token).refused("POST", CLAIM, 400, "not valid JSON");
    ann.sending(claimOf("a".repeat(2000))).refused("POST", CLAIM, 413, "1024 bytes");
    assertThat(likers("/unclaimed")).containsExactly(user);

    // As curl sends it by default.
    Visitor form = ann.with("Content-Type", "application/x-www-form-urlencoded");
    assertThat(form.send("POST", CLAIM).statusCode()).isEqualTo(204);
    assertThat(likers("/unclaimed")).containsExactly("ann");
  }

  private static String claimOf(String token) {
    return JsonObject.of("token", token).encode();
  }

  private static List<String> likers(String id) {
    return TestTally.objects(tally.get("/v1/contents/-/likes?id=" + id), "items").stream()
        .map(liker -> liker.getString("user"))
        .toList();
  }
}
