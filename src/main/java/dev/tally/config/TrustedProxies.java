package dev.tally.config;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxies whose word is believed, and so the rule for which address is a request's client. */
public record TrustedProxies(List<AddressRange> ranges) {
  /** Loopback, and the ranges that the internet does not route. */
  public static final TrustedProxies PRIVATE =
      new TrustedProxies(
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
              .toList());

  private static final Splitter HOPS = Splitter.on(',').trimResults().omitEmptyStrings();

  /** A hop as the Forwarded header of RFC 7239 spells it. */
  private static final Pattern FOR = Pattern.compile("(?i)(?:^|;)\\s?for=\"?([^;\"]*)");

  static TrustedProxies read(Section root) {
    List<List<AddressRange>> items = root.list(Setting.TRUSTED_PROXIES, TrustedProxies::named);
    if (items.size() > 1 && items.contains(List.<AddressRange>of())) {
      throw new IllegalArgumentException(
          Setting.TRUSTED_PROXIES.label() + ": none must stand alone");
    }
    return new TrustedProxies(items.stream().flatMap(List::stream).toList());
  }

  private static List<AddressRange> named(String item) {
    return switch (item) {
      case "none" -> List.of();
      case "private" -> PRIVATE.ranges;
      default -> List.of(new AddressRange(item));
    };
  }

  /**
   * Reads from the right, since each proxy appends its peer and the client writes the rest.
   *
   * @param forwarded the values of the forwarding header, each with commas between its hops
   */
  public InetAddress client(InetAddress peer, List<String> forwarded) {
    List<String> hops = HOPS.splitToList(String.join(",", forwarded));
    InetAddress client = peer;
    for (int i = hops.size() - 1; i >= 0 && rangeOf(client).isPresent(); i--) {
      InetAddress hop = address(hops.get(i));
      if (hop == null) {
        break;
      }
      client = hop;
    }
    return client;
  }

  public Optional<AddressRange> rangeOf(InetAddress address) {
    return ranges.stream().filter(range -> range.contains(address)).findFirst();
  }

  /** The address of a peer or a hop, without its port. A name is none, and is never looked up. */
  public static @Nullable InetAddress address(String hop) {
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
}
