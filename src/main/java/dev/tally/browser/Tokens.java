package dev.tally.browser;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.config.Site;
import dev.tally.model.Ids;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a bearer token into the user who likes: the subject of a JWT that the site signed, or an
 * anonymous liker. An anonymous token is a random name and its signature, under a key that comes
 * from the space's stored secret, so it holds on every node and nothing is stored for it.
 */
final class Tokens {

  private static final Pattern BEARER = Pattern.compile("(?i)Bearer (\\S{1,8192})");

  private static final Pattern MADE_BY_BROWSER = Pattern.compile("new\\.([\\w-]{22,64})");
  private static final BaseEncoding BASE64 = BaseEncoding.base64Url().omitPadding();
  private static final int PART_BYTES = 16;

  /** For a site whose clock is ahead: its tokens would otherwise be from the future. */
  private static final int LEEWAY_SECONDS = 60;

  private final Vertx vertx;
  private final CounterClient client;
  private final InstantSource clock;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, JWTAuth> verifierBySecret = new HashMap<>();

  Tokens(Vertx vertx, CounterClient client, InstantSource clock) {
    this.vertx = vertx;
    this.client = client;
    this.clock = clock;
  }

  String randomName() {
    byte[] name = new byte[PART_BYTES];
    random.nextBytes(name);
    return BASE64.encode(name);
  }

  /**
   * The name in a token that a browser has made itself, so that its first like takes one request.
   * It is a hash, so nobody can choose another's.
   */
  static @Nullable String newLiker(PublicRequest request) {
    return madeName(bearer(request));
  }

  private static @Nullable String madeName(String token) {
    Matcher made = MADE_BY_BROWSER.matcher(token);
    return made.matches()
        ? BASE64.encode(Hashing.sha256().hashString(made.group(1), UTF_8).asBytes(), 0, PART_BYTES)
        : null;
  }

  /** Empty if there is none. */
  private static String bearer(PublicRequest request) {
    Matcher bearer = BEARER.matcher(String.valueOf(request.header("Authorization")));
    return bearer.matches() ? bearer.group(1) : "";
  }

  private static boolean isAnonymous(String token) {
    return Ids.ANONYMOUS_TOKEN.matcher(token).matches() || MADE_BY_BROWSER.matcher(token).matches();
  }

  Future<String> user(PublicRequest request) {
    String token = bearer(request);
    if (token.isEmpty()) {
      return refuse("Authorization must be Bearer and the site's JWT or an anonymous token");
    } else if (!isAnonymous(token)) {
      return subject(request.site(), token);
    } else if (!request.site().anonymousLikes() && !MADE_BY_BROWSER.matcher(token).matches()) {
      return refuse("this space takes no anonymous tokens");
    }
    return anonymousUser(request.space(), token, 401);
  }

  Future<String> loggedInUser(PublicRequest request) {
    String token = bearer(request);
    return token.isEmpty() || isAnonymous(token)
        ? refuse("Authorization must be Bearer and the site's JWT of a logged-in user")
        : subject(request.site(), token);
  }

  /** Refuses any token but an anonymous one of this space, with the status given. */
  Future<String> anonymousUser(Space space, String token, int refusal) {
    String made = madeName(token);
    if (made != null) {
      return succeededFuture(Ids.ANONYMOUS + made);
    }
    Matcher anonymous = Ids.ANONYMOUS_TOKEN.matcher(token);
    Future<Boolean> isGenuine =
        anonymous.matches()
            ? signed(space, anonymous.group(1))
                .map(own -> MessageDigest.isEqual(own.getBytes(UTF_8), token.getBytes(UTF_8)))
            : succeededFuture(false);
    return isGenuine.compose(
        genuine ->
            genuine
                ? succeededFuture(Ids.ANONYMOUS + anonymous.group(1))
                : failedFuture(
                    new Problem(refusal, "the anonymous token is not one of this space's")));
  }

  /** Asks for the secret each time, because a restore replaces it. */
  Future<String> signed(Space space, String name) {
    return client
        .send(new ReadCommand.HashingSecret(space))
        .map(
            secret -> {
              byte[] signature =
                  Hashing.hmacSha256(secret.derive("anonymous tokens of " + space.name()))
                      .hashString(name, UTF_8)
                      .asBytes();
              return "anon." + name + "." + BASE64.encode(signature, 0, PART_BYTES);
            });
  }

  private Future<String> subject(Site site, String token) {
    // Without a key, the library would accept unsigned tokens.
    if (site.jwtSecret().isEmpty()) {
      return refuse("the token is not an anonymous one, and this space has no jwtSecret");
    }
    JWTAuth verifier = verifierBySecret.computeIfAbsent(site.jwtSecret(), this::verifier);
    return Future.<Void>succeededFuture()
        .compose(start -> verifier.authenticate(new TokenCredentials(token)))
        .transform(
            verified ->
                verified.succeeded()
                    ? subject(verified.result().attributes().getJsonObject("accessToken"))
                    : refuse("the JWT must be signed with jwtSecret by HS256, and be valid now"));
  }

  private Future<String> subject(JsonObject claims) {
    if (!(claims.getValue("exp") instanceof Number expiry)
        || expiry.longValue() <= clock.instant().getEpochSecond()) {
      return refuse("the JWT must have an exp in the future");
    }
    Object subject = claims.getValue("sub");
    boolean named =
        subject instanceof String || subject instanceof Integer || subject instanceof Long;
    try {
      return succeededFuture(Ids.user("the JWT's sub", named ? subject.toString() : ""));
    } catch (Problem invalid) {
      return refuse(invalid.detail());
    }
  }

  private JWTAuth verifier(String secret) {
    return JWTAuth.create(
        vertx,
        new JWTAuthOptions()
            .addPubSecKey(new PubSecKeyOptions().setAlgorithm("HS256").setBuffer(secret))
            .setJWTOptions(new JWTOptions().setLeeway(LEEWAY_SECONDS)));
  }

  private static Future<String> refuse(String detail) {
    return failedFuture(new Problem(401, detail));
  }
}
