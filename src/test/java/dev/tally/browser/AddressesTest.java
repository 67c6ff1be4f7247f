package dev.tally.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.tally.config.AddressRange;
import dev.tally.config.TrustedProxies;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  private final List<String> warnings = new ArrayList<>();
  private final Addresses addresses =
      new Addresses(
          new TrustedProxies(List.of(new AddressRange("10.0.0.0/8"), new AddressRange("fd00::/8"))),
          "X-Forwarded-For",
          warnings::add);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          203.0.113.9 | 198.51.100.1                          | 203.0.113.9
          10.0.0.1    | 198.51.100.1                          | 198.51.100.1
          10.0.0.1    | 192.0.2.66, 198.51.100.1              | 198.51.100.1
          10.0.0.1    | 192.0.2.66, 198.51.100.1,10.9.9.9     | 198.51.100.1
          10.0.0.1    | 10.0.0.3, 10.0.0.2                    | 10.0.0.3
          10.0.0.1    | 198.51.100.1:4711                     | 198.51.100.1
          10.0.0.1    | ::ffff:198.51.100.1                   | 198.51.100.1
          fd00::1     | 2001:DB8::1                           | 2001:db8::1
          fd00::1     | [2001:db8::1]:4711                    | 2001:db8::1
          10.0.0.1    | proto=https;For="[2001:db8::1]:4711"  | 2001:db8::1
          10.0.0.1    | 192.0.2.66, unknown                   | 10.0.0.1
          10.0.0.1    | localhost                             | 10.0.0.1
          10.0.0.1    | ','                                   | 10.0.0.1
          """)
  void theClientIsTheLastHopThatIsNoTrustedProxy(String peer, String header, String client) {
    assertThat(client(peer, header)).isEqualTo(InetAddresses.forString(client));
    assertThat(warnings).isEmpty();
  }

  @Test
  void anUnlistedPrivateProxyIsReportedOnceWithoutItsAddress() {
    client("172.17.0.1");
    assertThat(warnings).isEmpty();
    client("172.17.0.1", "198.51.100.1");
    client("192.168.0.1", "198.51.100.1");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("X-Forwarded-For", "TALLY_TRUSTED_PROXIES", "172.16.0.0/12")
        .doesNotContain("172.17.0.1", "198.51.100.1");
  }

  @Test
  void nothingThatAClientWritesChangesItsAddress() {
    Random random = new Random(6);
    String[] pieces = "10.0.0.1 1 256 f . : :: , [ ] % / \" ; for= é -1 65536".split(" ", -1);
    InetAddress real = InetAddresses.forString("198.51.100.1");
    for (int i = 0; i < 20_000; i++) {
      String junk =
          random
              .ints(random.nextInt(10), 0, pieces.length)
              .mapToObj(piece -> pieces[piece])
              .collect(Collectors.joining());
      assertThat(client("10.0.0.1", junk + ", 198.51.100.1")).as(junk).isEqualTo(real);
      assertThat(client("10.0.0.1", junk, "198.51.100.1")).as(junk).isEqualTo(real);
      assertThat(client("10.0.0.1", junk)).as(junk).isNotNull();
    }
  }

  @Test
  void onlyTheNamedHeaderOfAListedProxyIsBelieved() {
    try (TestTally tally = Visitor.start(Mode.EMBEDDED, "{}")) {
      Visitor visitor = new Visitor(tally);
      tally.config().put("ipHeader", "CF-Connecting-IP");
      tally.restart();
      visitor.from("203.0.113.1").view("/a");
      visitor.from("203.0.113.2").view("/a");
      assertThat(visitor.with("CF-Connecting-IP", "203.0.113.3").view("/a").getLong("views"))
          .isEqualTo(2);

      tally.config().put("trustedProxies", "none");
      tally.restart();
      assertThat(visitor.with("CF-Connecting-IP", "203.0.113.4").view("/a").getLong("views"))
          .isEqualTo(2);
    }
  }

  @Test
  void visitorsBehindAProxyOnTheSameMachineAreToldApartByDefault() {
    try (TestTally tally = Visitor.start(Mode.EMBEDDED, "{}")) {
      for (int i = 0; i < 300; i++) {
        new Visitor(tally).from("2001:db8:" + i + "::1, 10.0.0.7").withNewToken().view("/a");
      }
      assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(300);
    }
  }

  private InetAddress client(String peer, String... headers) {
    return addresses.client(InetAddresses.forString(peer), List.of(headers));
  }
}
