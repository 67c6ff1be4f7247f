package dev.tally.browser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
 * a fixed size. A full table forgets the entries that were used longest ago, which only errs
 * towards letting in.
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
  private final RecentTable<Long> chargedViewers = new RecentTable<>(MAX_REMEMBERED);

  private final RecentTable<Long> chargedLikers = new RecentTable<>(MAX_REMEMBERED);
  private final RecentTable<Boolean> knownIds = new RecentTable<>(MAX_REMEMBERED);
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
    chargedLikers.update(key(request, name), end -> end != null ? end : tokens.charge(request));
  }

  /** A viewer costs one in a period, however much they view. */
  void chargeViewer(PublicRequest request, Viewer.Anonymous viewer) {
    chargedViewers.update(
        key(request, viewer.ip() + '\0' + viewer.agent()),
        end -> end != null && clock.millis() < end ? end : viewers.charge(request));
  }

  boolean knows(PublicRequest request, String id) {
    return knownIds.has(key(request, id));
  }

  /** Of several callers who bring one new id at once, the first pays. */
  void learn(PublicRequest request, String id, boolean isNew) {
    knownIds.update(
        key(request, id),
        known -> {
          if (known == null && isNew) {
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

  private record Usage(long end, long used) {}

  /** So many in a period, which begins with an address's first use. */
  private final class Quota {
    private final String setting;
    private final long periodMillis;
    private final ToIntFunction<Site.Limits> limitOf;
    private final RecentTable<Usage> usages = new RecentTable<>(MAX_ADDRESSES);

    Quota(String setting, Duration period, ToIntFunction<Site.Limits> limitOf) {
      this.setting = setting;
      this.periodMillis = period.toMillis();
      this.limitOf = limitOf;
    }

    /** Gives the end of the period. */
    long charge(PublicRequest request) {
      long now = clock.millis();
      Usage usage =
          usages.update(
              network(request),
              old ->
                  old != null && now < old.end()
                      ? new Usage(old.end(), old.used() + 1)
                      : new Usage(now + periodMillis, 1));
      int limit = limitOf.applyAsInt(request.site().limits());
      if (usage.used() > limit) {
        throw refusal(request, setting, limit, (usage.end() - now + 999) / 1000);
      }
      return usage.end();
    }
  }
}
