package dev.tally.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrawlersTest {
  private static final String WEBKIT = " AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0";
  private static final String DESKTOP =
      "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + WEBKIT + " Safari/537.36";
  private static final String ANDROID =
      "Mozilla/5.0 (Linux; Android 14; SM-S921N; wv)" + WEBKIT + " Mobile Safari/537.36";
  private static final String IPHONE =
      "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bytespider",
        "ChatGPT-User",
        "facebookexternalhit",
        "Yeti",
        "kakaotalk-scrap",
        "Mozilla/5.0 (compatible; Yeti/1.1)",
        ANDROID + " (compatible; Bytespider)",
        ANDROID + " ExampleBot/3",
        DESKTOP + "; ChatGPT-User/1.0",
        DESKTOP + " (+https://unheard-of.example/about)",
        DESKTOP + " (compatible; UnheardOf/1.0)",
        DESKTOP + " AcmeUptime/2",
        "Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/140.0.0.0 Safari/537.36",
        "Mozilla/5.0 (Linux; Android 13; CUBOT X70) ExampleBot/1.0",
        "UnheardOf/0.3",
        "curl/8.11.0",
        "python-httpx/0.28",
        "Java-http-client/17.0.15"
      })
  void programsAreCrawlers(String agent) {
    assertThat(Crawlers.matches(agent)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        DESKTOP,
        DESKTOP + " Whale/4.30.291.11",
        ANDROID + " NAVER(inapp; search; 2000; 12.10.3)",
        ANDROID + " KAKAOTALK/11.2.1 (INAPP)",
        ANDROID + " DaumApps/7.4.1 DaumDevice/mobile",
        ANDROID + " Instagram 360.0.0.30 Android (34/14; 420dpi; Google/google; Pixel 8; ko_KR)",
        IPHONE + " [FBAN/FBIOS;FBAV/490.0;FBDV/iPhone16,1]",
        IPHONE + " [LinkedInApp]/9.30",
        IPHONE + " Safari Line/14.20.0",
        "Mozilla/5.0 (Linux; Android 13; CUBOT KINGKONG 9)" + WEBKIT + " Mobile Safari/537.36",
        "Mozilla/5.0 (Linux; Android 10; Cubot_Note_20)" + WEBKIT + " Mobile Safari/537.36",
        "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Trident/4.0; .NET CLR 2.0.50727)",
        "Mozilla/5.0 (SMART-TV; Linux; Tizen 7.0) AppleWebKit/537.36 TV Safari/537.36",
        "Lynx/2.9.0 libwww-FM/2.14 SSL-MM/1.4.1",
        "Photos/4.2 CFNetwork/1568.100.1 Darwin/24.0.0",
        "Photos/4.2 (com.example.photos; build:17; iOS 18.1.0) Alamofire/5.10.0",
        "Photos/4.2 (iOS 18.1)",
        "Dalvik/2.1.0 (Linux; U; Android 14; Pixel 8 Build/AP2A)",
        "okhttp/4.12.0",
        "Dart/3.5 (dart:io)"
      })
  void browsersPhonesAndAppsCount(String agent) {
    assertThat(Crawlers.matches(agent)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "-", "Mozilla/5.0", "9f86d081884c7d65", "9F86D081", "F86D0819"})
  void anAgentThatSaysNothingCounts(String agent) {
    assertThat(Crawlers.matches(agent)).isFalse();
  }

  @Test
  void aCrawlersWordIsFoundAmongAnyCharacters() {
    Random random = new Random(4);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder noise = new StringBuilder();
      for (int n = random.nextInt(40); n > 0; n--) {
        noise.append((char) random.nextInt(random.nextBoolean() ? 0x80 : 0x10000));
      }
      noise.insert(random.nextInt(noise.length() + 1), "SpIdEr");
      assertThat(Crawlers.matches(noise.toString())).as("%s", noise).isTrue();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TALLY_SAMPLES", matches = ".+")
  void publishedCrawlersAreRefusedAndPublishedBrowsersCount() throws IOException {
    assertThat(shareMatched("crawlers.txt")).isGreaterThanOrEqualTo(0.97);
    assertThat(shareMatched("browsers.txt")).isLessThanOrEqualTo(0.002);
  }

  private static double shareMatched(String file) throws IOException {
    List<String> agents = Files.readAllLines(Path.of(System.getenv("TALLY_SAMPLES"), file));
    return (double) agents.stream().filter(Crawlers::matches).count() / agents.size();
  }
}
