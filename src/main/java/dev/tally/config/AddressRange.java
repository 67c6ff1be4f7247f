package dev.tally.config;

import com.google.common.primitives.Ints;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** One IPv4 or IPv6 address, or a range of them in CIDR notation. Names are never looked up. */
public final class AddressRange {
  private final String text;
  private final IpSubnetFilterRule rule;

  public AddressRange(String text) {
    String[] parts = text.split("/", 2);
    InetAddress first = NetUtil.createInetAddressFromIpAddressString(parts[0]);
    int width = first == null ? 0 : first.getAddress().length * Byte.SIZE;
    Integer bits = parts.length == 1 ? Integer.valueOf(width) : Ints.tryParse(parts[1]);
    if (first == null || bits == null || bits < 0 || bits > width) {
      throw Section.mustBe("addresses or ranges, such as 127.0.0.1 or 10.0.0.0/8", text);
    }
    this.text = text;
    rule = new IpSubnetFilterRule(first, bits, IpFilterRuleType.ACCEPT);
  }

  public boolean contains(InetAddress address) {
    return rule.matches(new InetSocketAddress(address, 0));
  }

  @Override
  public String toString() {
    return text;
  }
}
