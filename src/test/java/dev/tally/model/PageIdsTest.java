package dev.tally.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
    "/x?next=/a/",
    "/x?a=1%26utm_b=2",
    "/go/https://other.example/a"
  })
  void whatTellsPagesApartIsKept(String id) {
    assertThat(PageIds.normalise(id)).isEqualTo(id);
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
                    + " gclid 그 é 🎉 \ud800 \u0958 \u0344 "
                    + "\u0301\u0323".repeat(14))
                .split(" "));
    Random random = new Random(4);
    for (int round = 0; round < 200_000; round++) {
      StringBuilder text = new StringBuilder();
      for (int n = random.nextInt(10); n > 0; n--) {
        text.append(pieces.get(random.nextInt(pieces.size())));
      }
      String id = PageIds.normalise(text.toString());
      assertThat(id).as("%s", text).startsWith("/").isEqualTo(PageIds.normalise(id));
      assertThat(id.chars().noneMatch(Character::isISOControl)).as("%s", text).isTrue();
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
