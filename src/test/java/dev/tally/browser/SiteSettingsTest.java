package dev.tally.browser;

import static com.google.common.net.InetAddresses.forString;
import static dev.tally.browser.Visitor.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tally.config.Settings;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "https://Blog.Example/, https://blog.example",
    "https://blog.example:443, https://blog.example",
    "http://blog.example:80/, http://blog.example",
    "https://blog.example:80, https://blog.example:80",
    "http://[::1]:4000, http://[::1]:4000",
    "capacitor://localhost, capacitor://localhost"
  })
  void anOriginIsSpeltAsBrowsersSendIt(String written, String sent) {
    assertThat(read("'origins':['" + written + "']").spaces().get("blog").site().origins())
        .containsExactly(sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'origins':['blog.example']                | spaces.blog.origins must be
          'origins':['https://blog.example/posts']  | no path
          'origins':['*']                           | wildcard
          'jwtSecret':'short'                       | spaces.blog.jwtSecret must be at least 32
          'limits':{'tokensPerDay':-1}              | spaces.blog.limits.tokensPerDay must be
          'limits':{'tokens':5}                     | spaces.blog.limits.tokens is not a setting
          """)
  void aWrongValueStopsTheStartAndIsNamed(String setting, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(setting))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "10.0.0.0/33", "10.0.0.0/", "10.0.0/8", "::/129", "/8"})
  void aTrustedProxyMustBeAnAddressOrARange(String range) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.read(json("{'trustedProxies':'" + range + "'}")))
        .withMessageContainingAll("TALLY_TRUSTED_PROXIES", range);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          null                      | 127.0.0.1   | true
          null                      | ::1         | true
          null                      | 172.17.0.1  | true
          null                      | 203.0.113.9 | false
          ''                        | 127.0.0.1   | true
          'none'                    | 127.0.0.1   | false
          []                        | 127.0.0.1   | false
          ['203.0.113.0/24']        | 127.0.0.1   | false
          'private, 203.0.113.0/24' | 127.0.0.1   | true
          'private, 203.0.113.0/24' | 203.0.113.9 | true
          """)
  void privateProxiesAreTrustedUnlessOthersAreListed(String value, String peer, boolean trusted) {
    Settings settings = Settings.read(json("{'trustedProxies':" + value + "}"));
    assertThat(settings.trustedProxies().client(forString(peer), List.of("198.51.100.1")))
        .isEqualTo(forString(trusted ? "198.51.100.1" : peer));
  }

  private static Settings read(String setting) {
    return Settings.read(json("{'spaces':{'blog':{" + setting + "}}}"));
  }
}
