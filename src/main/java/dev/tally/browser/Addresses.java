package dev.tally.browser;

import static java.util.Objects.requireNonNull;

import dev.tally.config.AddressRange;
import dev.tally.config.Setting;
import dev.tally.config.TrustedProxies;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Finds the address of a request's client, and reports a proxy that the settings seem to miss. */
final class Addresses {
  private final TrustedProxies trusted;
  private final String header;
  private final Consumer<String> warnings;
  private final AtomicBoolean warned = new AtomicBoolean();

  Addresses(TrustedProxies trusted, String header, Consumer<String> warnings) {
    this.trusted = trusted;
    this.header = header;
    this.warnings = warnings;
  }

  InetAddress client(HttpServerRequest request) {
    return client(
        requireNonNull(TrustedProxies.address(request.remoteAddress().hostAddress())),
        request.headers().getAll(header));
  }

  InetAddress client(InetAddress peer, List<String> forwarded) {
    InetAddress client = trusted.client(peer, forwarded);
    if (!forwarded.isEmpty() && client.equals(peer) && trusted.rangeOf(peer).isEmpty()) {
      TrustedProxies.PRIVATE.rangeOf(peer).ifPresent(this::warnOnce);
    }
    return client;
  }

  /** Names the range only, because no address is ever logged. */
  private void warnOnce(AddressRange range) {
    if (!warned.getAndSet(true)) {
      warnings.accept(
          ("Ignoring %s from an unlisted address in %s, so everyone behind it counts as one"
                  + " address. If that is your proxy, add its address to %s.")
              .formatted(header, range, Setting.TRUSTED_PROXIES.variable()));
    }
  }
}
