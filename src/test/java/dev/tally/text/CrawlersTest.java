package dev.tally.text;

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
        "Mozilla/5.0 (SMART-TV; Linux; Tizen 7.0) ExampleBot/1.0",
        "Links Checker/2.0",
        "curl/8.11.0",
        "axios/1.7.9",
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
        "[FBAN/FB4A;FBAV/567.1;FBBV/7;FBDM/{density=2.6};FBMF/Google;FBPN/com.facebook.katana]",
        "[FBAN/FB4A;FBAV/567.1;…]",
        "Roku/DVP-12.5 (12.5.0.4178-AE)",
        "Roku4640X/DVP-7.70 (297.70E04154A)",
        "AppleTV11,1/11.1",
        "AppleCoreMedia/1.0.0.21K69 (Apple TV; U; CPU OS 17_1 like Mac OS X; en_us)",
        "HbbTV/1.5.1 (+DRM; Acme; 55X; 1.0; ;)",
        "Films/3.1 (Smart TV; Google TV)",
        "Films/3.1 (Fire TV; AFTMM)",
        "Films/3.1 (webOS.TV-2023)",
        "Films TV/3.1",
        "Films/3.1 ExoPlayerLib/2.19.1",
        "Kodi/20.2 (X11; Linux x86_64) App_Bitness/64",
        "Mozilla/5.0 (X11; Linux armv7l)" + WEBKIT + " Safari/537.36 CrKey/1.56 GoogleTV/092754",
        "Mozilla/4.0 (compatible; NetFront/3.4; PlayStation Portable)",
        "Links (2.29; Linux 6.1.0 x86_64; GNU C 12.2; text)",
        "ELinks/0.13.2 (textmode; Linux 6.1.0 x86_64; 80x24-2)",
        "w3m/0.5.3+git20230121",
        "Mozilla/4.0 (compatible; Dillo 3.0)",
        "URL/Emacs Emacs/29.1 (TTY; x86_64-pc-linux-gnu)",
        "retawq/0.2.6c [en] (text)",
        "edbrowse/3.7.7",
        "NCSA_Mosaic/2.7b5 (X11;Linux 2.6.7 i686) libwww/2.12 modified",
        "IBrowse/2.5 (AmigaOS 3.2)",
        "UnheardOfBrowser/1.0",
        "BlackBerry9700/5.0.0.351",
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
