package dev.tally.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.Cooldown;
import dev.tally.model.Ids;
import dev.tally.model.Space;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageIdsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://www.blog.example/%EA%B8%80/?utm_source=x#top | /글
          /%E4%B8%AD%E6%96%87/                 | /中文
          /中文                                 | /中文
          /x                                   | /x
          /x/                                  | /x
          /x/index.html                        | /x
          /x#top                               | /x
          /x#top?a=1                           | /x
          x                                    | /x
          http://blog.example/x                | /x
          HTTPS://me@www.blog.example:8443/x   | /x
          //blog.example/x                     | /x
          https://blog.example//x              | /x
          https://blog.example                 | /
          https://blog.example?p=12            | /?p=12
          ''                                   | /
          /                                    | /
          /a//                                 | /a
          /index.html/                         | /
          /index%2Ehtml                        | /
          /a/index.html/index.html             | /a
          /x?                                  | /x
          /x/?&&                               | /x
          /x?b=2&a=1&utm_medium=m&fbclid=f     | /x?a=1&b=2
          /x?gclid&msclkid=1&igshid=1&mc_cid=1&mc_eid=1 | /x
          /x?srsltid=1&gad_source=1&gad_campaignid=2&gbraid=1&wbraid=1&dclid=1 | /x
          /x?_gl=1*a&_ga=2.1&yclid=1&ttclid=1&twclid=1&li_fat_id=1&igsh=1 | /x
          /x?mtm_campaign=a&_hsenc=1&_hsmi=2&__hstc=3&ref=news&p=1 | /x?p=1
          https://x.example/app/#/post/1       | /app#/post/1
          /app/index.html#/post/1/?t=2#reply   | /app#/post/1
          /?b=1&utm_id=2#!/%EA%B8%80/          | /?b=1#!/글
          /#!post                              | /#!post
          /app#/                               | /app
          /app#!                               | /app
          /app#!/                              | /app
          /app#/?t=2                           | /app
          /app#top#/a                          | /app
          /x?%75tm_source=1                    | /x
          /a%20b                               | /a b
          /%f0%9f%8e%89                        | /🎉
          /cafe%CC%81                          | /café
          /%E1%84%80%E1%85%B3%E1%86%AF         | /글
          /a%2fb%3f%23%26%3d                   | /a%2Fb%3F%23%26%3D
          /100%                                | /100%25
          /%zz%4                               | /%25zz%254
          /%%34%31                             | /%2541
          /%ff%c3%28                           | /%FF%C3(
          /%ea%b8%ea%b8%80                     | /%EA%B8글
          /%0a%00%7f%c2%85                     | /%0A%00%7F%C2%85
          """)
  void everySpellingOfAPageIsOneId(String spelling, String id) {
    assertThat(PageIds.normalise(spelling)).isEqualTo(id);
    assertThat(PageIds.normalise(id)).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource({
    "/About",
    "/a//b",
    "/a+b",
    "/myindex.html",
    "/index.html/a",
    "/%2525",
    "/%C0%AF",
    "/%ED%A0%80",
    "/x?gclid2=1&utm=1",
    "/x?gadget=1&reference=2",
    "/x?next=/a/",
    "/x?a=1%26utm_b=2",
    "/go/https://other.example/a"
  })
  void whatTellsPagesApartIsKept(String id) {
    assertThat(PageIds.normalise(id)).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource({
    "/?token=s&ref=a&p=12&pp=1, /?p=12&ref=a",
    "/reset?token=s, /reset",
    "/app?q=1#/post?t=2&p=3, /app#/post?p=3",
    "/app#/?p=3, /app#/?p=3",
    "/app#!/?p=3, /app#!?p=3"
  })
  void paramsKeepsOnlyThoseNamed(String spelling, String id) {
    assertThat(PageIds.normalise(spelling, List.of("p", "ref"))).isEqualTo(id);
  }

  @Test
  void aStoredIdLosesOnlyItsTrackers() {
    assertThat(PageIds.withoutTrackers("/a?gad_source=1&q=%26&ref=b", null)).isEqualTo("/a?q=%26");
    assertThat(PageIds.withoutTrackers("/a?q=1&ref=b&srsltid=c", List.of("ref")))
        .isEqualTo("/a?q=1&ref=b");
    assertThat(PageIds.withoutTrackers("/?ref=b#/c?ref=d", List.of())).isEqualTo("/#/c?ref=d");
    assertThat(PageIds.withoutTrackers("", null)).isEqualTo("");
  }

  @ParameterizedTest
  @CsvSource({"/posts/, /posts/", "https://x.example/, /", "/app/#/, /app#/", "/po, /po"})
  void aPrefixKeepsItsLastSlash(String spelling, String prefix) {
    Space space = new Space("s", new Cooldown.Once(), ZoneOffset.UTC, List.of(), true);
    assertThat(Ids.prefix(space, "prefix", spelling)).isEqualTo(prefix);
  }

  @Test
  void anAccentDoesNotJoinAKeptEscape() {
    assertThat(PageIds.normalise("/%2F%CC%87")).isEqualTo("/%2F" + (char) 0x307);
  }

  @Test
  void moreThanThirtyAccentsOnOneLetterAreLeftAsTheyCame() {
    String acute = Character.toString(0x301);
    assertThat(PageIds.normalise("/e" + acute.repeat(30))).isEqualTo("/é" + acute.repeat(29));
    assertThat(PageIds.normalise("/e" + acute.repeat(31))).isEqualTo("/e" + acute.repeat(31));
  }

  @Test
  void normalisingTwiceChangesNothing() {
    List<String> pieces =
        List.of(
            ("/ / // ? & = # % %25 %2f %2F %3A %34 %c3 %A9 %CC %87 %CC%B8 %CC%A3 %E2%84%AA %0a %FF"
                    + " %E1%84%80 %E1%85%B3 %E1%86%AF %CD%BE 2 5 F e K : . http: index.html utm_"
                    + " #/ #! ! %21 gclid 그 é 🎉 \ud800 \u0958 \u0344 "
                    + "\u0301\u0323".repeat(14))
                .split(" "));
    List<String> params = List.of("e", "é", "gclid");
    Random random = new Random(4);
    for (int round = 0; round < 200_000; round++) {
      StringBuilder text = new StringBuilder();
      for (int n = random.nextInt(10); n > 0; n--) {
        text.append(pieces.get(random.nextInt(pieces.size())));
      }
      String id = PageIds.normalise(text.toString());
      assertThat(id).as("%s", text).startsWith("/").isEqualTo(PageIds.normalise(id));
      assertThat(id.chars().noneMatch(Character::isISOControl)).as("%s", text).isTrue();
      assertThat(PageIds.withoutTrackers(id, null)).as("%s", text).isEqualTo(id);
      String narrow = PageIds.normalise(text.toString(), params);
      assertThat(PageIds.normalise(narrow, params)).as("%s", text).isEqualTo(narrow);
      // A fragment keeps the id off the fast path, which must agree with the slow one.
      assertThat(PageIds.normalise(text + "#")).as("%s", text).isEqualTo(id);
    }
  }

  @Test
  void escapingACharacterDoesNotChangeThePage() {
    HexFormat escapes = HexFormat.of().withPrefix("%");
    for (int c = 0xA0; c <= Character.MAX_CODE_POINT; c += 37) {
      if (Character.getType(c) != Character.SURROGATE) {
        String text = Character.toString(c);
        assertThat(PageIds.normalise("/a" + escapes.formatHex(text.getBytes(UTF_8))))
            .isEqualTo(PageIds.normalise("/a" + text));
      }
    }
  }
}
