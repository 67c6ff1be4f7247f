package dev.tally.browser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.tally.config.Site;
import dev.tally.model.Problem;
import dev.tally.model.Viewer;
import io.vertx.core.http.HttpHeaders;
import io.whitfin.siphash.SipHash;
import io.whitfin.siphash.SipHashContext;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.ToIntFunction;

/**
 * What each address has brought to each space on this node. Every method that charges throws a 429
 * past the space's limit.
 *
 * <p>Keys are hashes under a key that dies with the process, so no address is kept and an entry has
 * a fixed size. A full table forgets its least busy entries, which only errs towards letting in.
 */
final class Quotas {
  private static final int MAX_ADDRESSES = 50_000;
  private static final int MAX_REMEMBERED = 100_000;

  /** One IPv6 subscriber has a whole /64 to choose from. */
  private static final int NETWORK_BYTES = 8;

  private static final int LIVE_RETRY_SECONDS = 30;

  private final InstantSource clock;
  private final SipHashContext hash;

  private final Quota requests =
      new Quota("requestsPerMinute", Duration.ofMinutes(1), Site.Limits::requestsPerMinute);
  private final Quota newIds =
      new Quota("newIdsPerHour", Duration.ofHours(1), Site.Limits::newIdsPerHour);
  private final Quota viewers =
      new Quota("viewersPerDay", Duration.ofDays(1), Site.Limits::viewersPerDay);
  private final Quota tokens =
      new Quota("tokensPerDay", Duration.ofDays(1), Site.Limits::tokensPerDay);

  /** The end of the period in which each viewer was charged. */
  private final Cache<Long, Long> chargedViewers = table(MAX_REMEMBERED);

  private final Cache<Long, Long> chargedLikers = table(MAX_REMEMBERED);
  private final Cache<Long, Boolean> knownIds = table(MAX_REMEMBERED);
  private final Multiset<Long> liveIds = ConcurrentHashMultiset.create();

  Quotas(InstantSource clock) {
    this.clock = clock;
    byte[] key = new byte[16];
    new SecureRandom().nextBytes(key);
    hash = SipHash.context(key);
  }

  void chargeRequest(PublicRequest request) {
    requests.charge(request);
  }

  /** A new liker costs one, though they like before their token is signed. */
  void chargeToken(PublicRequest request, String name) {
    chargedLikers.asMap().computeIfAbsent(key(request, name), key -> tokens.charge(request));
  }

  /** A viewer costs one in a period, however much they view. */
  void chargeViewer(PublicRequest request, Viewer.Anonymous viewer) {
    chargedViewers
        .asMap()
        .compute(
            key(request, viewer.ip() + '\0' + viewer.agent()),
            (key, end) -> end != null && clock.millis() < end ? end : viewers.charge(request));
  }

  boolean knows(PublicRequest request, String id) {
    return knownIds.getIfPresent(key(request, id)) != null;
  }

  /** Of several callers who bring one new id at once, the first pays. */
  void learn(PublicRequest request, String id, boolean isNew) {
    knownIds
        .asMap()
        .computeIfAbsent(
            key(request, id),
            key -> {
              if (isNew) {
                newIds.charge(request);
              }
              return true;
            });
  }

  /** Held until the response ends. */
  void holdLiveIds(PublicRequest request, int count) {
    long network = network(request);
    int limit = request.site().limits().liveIds();
    if (liveIds.add(network, count) + count > limit) {
      liveIds.remove(network, count);
      throw refusal(request, "liveIds", limit, LIVE_RETRY_SECONDS);
    }
    request.routed().addEndHandler(ended -> liveIds.remove(network, count));
  }

  private long key(PublicRequest request, String text) {
    return hash.hash((request.space().name() + '\0' + text).getBytes(UTF_8));
  }

  private long network(PublicRequest request) {
    byte[] address = request.address().getAddress();
    return key(
        request, new String(address, 0, Math.min(address.length, NETWORK_BYTES), ISO_8859_1));
  }

  private static Problem refusal(
      PublicRequest request, String setting, int limit, long retrySeconds) {
    request.response().putHeader(HttpHeaders.RETRY_AFTER, Long.toString(retrySeconds));
    return new Problem(
        429, "this address has reached the space's limits." + setting + " of " + limit);
  }

  private static <V> Cache<Long, V> table(int size) {
    return Caffeine.newBuilder().maximumSize(size).executor(Runnable::run).build();
  }

  private record Usage(long end, long used) {}

  /** So many in a period, which begins with an address's first use. */
  private final class Quota {
    private final String setting;
    private final long periodMillis;
    private final ToIntFunction<Site.Limits> limitOf;
    private final Cache<Long, Usage> usages = table(MAX_ADDRESSES);

    Quota(String setting, Duration period, ToIntFunction<Site.Limits> limitOf) {
      this.setting = setting;
      this.periodMillis = period.toMillis();
      this.limitOf = limitOf;
    }

    /** Gives the end of the period. */
    long charge(PublicRequest request) {
      long now = clock.millis();
      Usage usage =
          usages
              .asMap()
              .merge(
                  network(request),
                  new Usage(now + periodMillis, 1),
                  (old, first) -> now < old.end() ? new Usage(old.end(), old.used() + 1) : first);
      int limit = limitOf.applyAsInt(request.site().limits());
      if (usage.used() > limit) {
        throw refusal(request, setting, limit, (usage.end() - now + 999) / 1000);
      }
      return usage.end();
    }
  }
}
