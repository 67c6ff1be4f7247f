package dev.tally.browser;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.tally.config.AddressRange;
import dev.tally.config.Setting;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the address of a request's client, behind the proxies that the settings trust. */
final class Addresses {
  private static final List<AddressRange> PRIVATE =
      Stream.of(
              "127.0.0.0/8",
              "10.0.0.0/8",
              "172.16.0.0/12",
              "192.168.0.0/16",
              "100.64.0.0/10",
              "169.254.0.0/16",
              "::1/128",
              "fc00::/7",
              "fe80::/10")
          .map(AddressRange::new)
          .toList();

  /** A hop as the Forwarded header of RFC 7239 spells it. */
  private static final Pattern FOR = Pattern.compile("(?i)(?:^|;)\\s?for=\"?([^;\"]*)");

  private final List<AddressRange> trusted;
  private final String header;
  private final Consumer<String> warnings;
  private final AtomicBoolean warned = new AtomicBoolean();

  Addresses(List<AddressRange> trusted, String header, Consumer<String> warnings) {
    this.trusted = trusted;
    this.header = header;
    this.warnings = warnings;
  }

  InetAddress client(HttpServerRequest request) {
    return client(
        requireNonNull(parse(request.remoteAddress().hostAddress())),
        request.headers().getAll(header));
  }

  /** Reads from the right, since each proxy appends its peer and the client writes the rest. */
  InetAddress client(InetAddress peer, List<String> forwarded) {
    List<String> hops =
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(String.join(",", forwarded));
    InetAddress client = peer;
    for (int i = hops.size() - 1; i >= 0; i--) {
      if (rangeOf(client, trusted).isEmpty()) {
        rangeOf(client, PRIVATE).ifPresent(this::warnOnce);
        break;
      }
      InetAddress hop = parse(hops.get(i));
      if (hop == null) {
        break;
      }
      client = hop;
    }
    return client;
  }

  private static Optional<AddressRange> rangeOf(InetAddress address, List<AddressRange> ranges) {
    return ranges.stream().filter(range -> range.contains(address)).findFirst();
  }

  private static @Nullable InetAddress parse(String hop) {
    try {
      byte[] bytes = NetUtil.createByteArrayFromIpAddressString(hop);
      if (bytes == null) {
        Matcher standard = FOR.matcher(hop);
        String host = HostAndPort.fromString(standard.find() ? standard.group(1) : hop).getHost();
        bytes = NetUtil.createByteArrayFromIpAddressString(host);
      }
      return bytes == null ? null : InetAddress.getByAddress(bytes);
    } catch (IllegalArgumentException | UnknownHostException notAnAddress) {
      return null;
    }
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
