package dev.tally.imports;

import static dev.tally.imports.input.ImportType.COUNTS;
import static dev.tally.imports.input.ImportType.LIKES;
import static dev.tally.imports.input.ImportType.VIEWS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.imports.columns.TableRow;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Line;
import dev.tally.model.Problem;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadersTest {
  /** 10:00 on 31 January 2026 in Seoul. */
  private static final String LIKE =
      "{'type':'like','content':'077','user':'10','at':1769821200000}";

  private static final String LOG_START = "::1 - - [31/Jan/2026:01:00:00 +0000] ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "user_id,post_id,created_at\n10,077,2026-01-31 10:00:00\n",
        "\uFEFFuserId;movieId;rating;timestamp\r\n10;077;4,5;1769821200\r\n;;;\r\n",
        "id\tUSER ID\tRecipe ID\tLiked At\r1\t10\t077\t1769821200000",
        "Likes report,,\n,,\n# by: me\nUser , Item , Time\n\n 10 , \"077\" , 31/01/2026 10:00\n",
        "sep=|\nuser|post|date|time\n10|077|1/31/26|10:00 AM\nTotal|1||\n",
        "user::content::time (UTC)\n10::077::2026-01-31 01:00\n",
        "user,post_id,comment,at\n10,077,\"two\nlines, \"\"quoted\"\"\",2026-01-31T01:00:00Z\n",
        "```csv\nuser,content,time\nuser,content,time\n10,077,46053.4166666667\n```\n",
        "// all likes\n[\n {\n  \"user\": {\"id\": 10},\n  \"post\": \"077\", \"at\": 1769821200\n },\n]",
        "{\"count\":1,\"data\":[{\"user\":10,\"post\":\"077\",\"at\":1769821200}]}",
        "{\n  \"user\": 10,\n  \"post\": \"077\",\n  \"at\": 1769821200\n}\n",
        "// likes\n{\"user\":10.0,\"item\":{\"$oid\":\"077\"},\"at\":{\"$date\":1769821200000}}\n"
      })
  void aTableReadsTheSameHoweverItWasSaved(String file) {
    assertThat(Reading.of(LIKES, file)).isEqualTo(new Reading(List.of(LIKE), List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "who::what::stars::moment\n", "My likes\n\nuser::x::y::z\n"})
  void columnsGivenInOrderWorkWithAHeaderOrWithout(String top) {
    assertThat(Reading.of(LIKES, top + "10::077::9::1769821200\n", "user", "content", "-", "time"))
        .isEqualTo(new Reading(List.of(LIKE), List.of()));
  }

  @Test
  void aFirstRowOfWordsIsDataAndColumnsCanBeNamed() {
    assertThat(Reading.of(LIKES, "ann,cats\nbob,dogs\n", "user", "content").items()).hasSize(2);
    assertThat(
            Reading.of(LIKES, "a,b,url,at\n10,077,x,1769821200\n", "user=a", "content=B").items())
        .containsExactly(LIKE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31T10:00:00.000",
        "2026-01-31T01:00:00.000Z",
        "2026-01-31T01:00:00.000000z",
        "2026-01-31 06:30:00+05:30",
        "2026-01-30 20:00:00-05",
        "2026-01-31 01:00:00 +0000 UTC",
        "2026/1/31 10:00",
        "2026. 1. 31. 10:00",
        "31.01.2026 10:00",
        "31-Jan-26 10:00",
        "January 31, 2026 10:00:00 am",
        "Sat, 31 Jan 2026 01:00:00 GMT",
        "Sat Jan 31 2026 10:00:00 GMT+0900 (Korean Standard Time)",
        "20260131100000",
        "2026-01-31 10:00:00,000",
        "Saturday, 31 January 2026 10:00",
        "1/31/2026, 10:00:00\u202fAM",
        "2026-01-31 02:00:00 +0100",
        "31/Jan/2026:01:00:00 +0000",
        "1769821200.0",
        "1.7698212E+12",
        "1769821200000000000"
      })
  void timesAreReadInEverySpelling(String time) {
    assertThat(Reading.of(LIKES, "user\tcontent\ttime\n10\t077\t" + time).items())
        .containsExactly(LIKE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1200", "1,200", "1.200", "1\u00a0200", "1'200", "1200.0", "1.200,00", "1.2E+03"})
  void countsAreReadInEverySpelling(String count) {
    assertThat(Reading.of(COUNTS, "Page;Pageviews\n/a;" + count + "\nTotal;1200\n").items())
        .containsExactly("{'content':'/a','views':1200}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LIKES  | user,post_id,item_id~1,2,3          | --columns content=post_id
          LIKES  | user_id~2                           | --columns content=NAME
          LIKES  | 1,2,3~4,5,6                         | --columns user=NUMBER
          LIKES  | user,post,date~1,2,01/02/2026       | --dates dmy
          LIKES  | user,post~12.0,7~13.0,7             | --verbatim
          LIKES  | [{"user":1,"post":2},{"user"        | cannot be read past line 1
          LIKES  | {"a":[{"user":1}],"b":[{"post":2}]} | the lists "/a" and "/b"
          LIKES  | [{"user":[1,2],"post":2}]           | not text or a number
          LIKES  | user,post~                          | has no rows
          LIKES  | ~~                                  | is empty
          LIKES  | slug,views,likes~a,5,1              | import counts
          LIKES  | post,title~1,Tea                    | --columns user=NAME
          LIKES  | user,post,notified~1,2,true~3,2,false | Only if its false rows are no likes
          LIKES  | user,post,hidden~1,2,1~3,2,0        | Say which rows count
          LIKES  | user,post,score~1,2,2~3,2,-2        | the space default (--space picks another) needs a choice
          COUNTS | slug,a,b~x,1,2                      | --columns views=a or --columns views=b
          COUNTS | slug  views~----  -----~a     5     | sqlite3 -header -csv
          VIEWS  | /a,ann,404~/a,bob,200               | --columns content=NUMBER
          VIEWS  | 2026-01-31T10:00:00Z 10.0.0.1 GET /a 200 Mozilla/5.0 (X11) | Its layout is: $1 $2
          VIEWS  | 2026-01-31T10:00:00Z 10.0.0.1 GET /a 404 200 | Its layout is
          VIEWS  | 1769821200;200;https://a.example/;https://b.example/;Mozilla/5.0 (X11) | likewise each of
          VIEWS  | 1769821200;GET;/t.php;id=1;200      | likewise each of
          VIEWS  | Jan 31 lb: 10.0.0.1 "POST /a HTTP/1.1" | Its layout is
          VIEWS  | any line of text                    | content=NUMBER
          VIEWS  | path,views~/a,5                     | import counts
          COUNTS | id,slug,views~1,a,5                 | --columns content=slug
          COUNTS | user_id,post_id~1,2                 | one like or view
          COUNTS | {"/a":1,"/b":2}                     | to_entries
          VIEWS  | url,time,reaction0~/a,5,1           | Waline
          COUNTS | path;views~/a;35.000                | --decimal
          """)
  void whatIsAmbiguousIsRefusedWithItsRemedy(ImportType subject, String file, String remedy) {
    Recorder service = new Recorder();
    assertThatThrownBy(() -> Reading.of(service, subject, file.replace('~', '\n').getBytes(UTF_8)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(remedy)
        .message()
        .doesNotContainPattern(", add:");
    assertThat(service.applied).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-01-31 10:%s", "31/Jan/2026:01:%s +0000"})
  void aTimeIsReadTheSameWhateverCameBeforeIt(String form) {
    StringBuilder file = new StringBuilder("path,time\n");
    for (String time : List.of("00:07", "00:59", "00:61", "00:02", "01:02")) {
      file.append("/a,").append(form.formatted(time)).append('\n');
    }
    assertThat(Reading.of(VIEWS, file.toString()).items())
        .map(item -> Long.parseLong(item.replaceAll("\\D", "")) - 1769821200000L)
        .containsExactly(7000L, 59_000L, 2000L, 62_000L);
  }

  @Test
  void aRowCanBeAnUnlikeAndMustBeOfADeclaredKind() {
    Reading reading =
        Reading.of(LIKES, "user,post,kind,liked,2025\n1,2,like,FALSE,\n1,2,love,1,\n");
    assertThat(reading.items())
        .containsExactly("{'type':'unlike','content':'2','user':'1','kind':'like','at':0}");
    assertThat(reading.badLines()).singleElement().asString().contains("line 3", "love");
  }

  @Test
  void anItemHasTheBytesByWhichEarlierImportsAreKnown() {
    var view = new Item.View("view", "/\"😀\n", "", "::1", "", 5000);
    TableRow row = new TableRow(new Cells(1, List.of(), true), Map.of(), TableRow.Target.WHOLE);
    assertThat(Item.of(row, view, 5000, false).json())
        .asString(UTF_8)
        .isEqualTo(
            "{\"type\":\"view\",\"content\":\"/\\\"😀\\n\",\"ip\":\"::1\",\"at\":\"1970-01-01T00:00:05Z\"}");
  }

  @Test
  void aBadLineCostsOnlyItself() {
    String file =
        "path,views\n\"/open,1\n/a,1,200\n/b,n/a\n/c,-1\n/d,1.5\n%s,1\n#tag,2\n/e,3\n"
            .formatted("x".repeat(Line.MAX_CHARS));
    Reading reading = Reading.of(COUNTS, file);
    assertThat(reading.items())
        .containsExactly("{'content':'#tag','views':2}", "{'content':'/e','views':3}");
    assertThat(reading.badLines())
        .map(line -> line.charAt(5))
        .containsExactly('2', '3', '7', '4', '5', '6');
  }

  @Test
  void bytesThatAreNotTextNeverBecomeAnId() {
    String file = "path\n/a\n/café\n";
    assertThat(Reading.of(new Recorder(), VIEWS, file.getBytes(UTF_16)).items()).hasSize(2);
    Reading latin = Reading.of(new Recorder(), VIEWS, file.getBytes(ISO_8859_1));
    assertThat(latin.items()).hasSize(1);
    assertThat(latin.badLines()).singleElement().asString().contains("line 3", "--encoding");
    byte[] header = "path;views;Gefällt mir\n/a;5;2\n".getBytes(ISO_8859_1);
    assertThatThrownBy(() -> Reading.of(new Recorder(), COUNTS, header))
        .hasMessageContaining("--encoding");
  }

  @Test
  void aJsonKeyThatFirstAppearsLateIsRead() {
    String file = "{\"path\":\"/a\"}\n".repeat(1500) + "{\"path\":\"/a\",\"userId\":7}\n";
    assertThat(Reading.of(VIEWS, file).items())
        .endsWith("{'type':'view','content':'/a','user':'7','at':0}");
  }

  @Test
  void aJsonListIsStreamedHoweverLongItsOneLineIs() {
    String list =
        "[" + "{\"path\":\"/a\",\"title\":\"%s\"},".formatted("x".repeat(300)).repeat(12_000) + "]";
    assertThat(Reading.of(VIEWS, list).items()).hasSize(12_000);
    String object = "[{\"path\":\"/a\",\"title\":\"%s\"}]".formatted("x".repeat(3 << 20));
    assertThatThrownBy(() -> Reading.of(VIEWS, object)).hasMessageContaining("an object is longer");
  }

  @Test
  void aViewInALogIsAGetOfAPageThatWasServed() {
    String log =
        """
        @"GET /a?x=b.css HTTP/1.1" 200 5
        blog.example:443 @"GET /\\xEA\\xB8\\x80 HTTP/2.0" 304 - "-" "A \\"B\\"" "extra"
        @"GET /old"quote" 200 5 "-" "-"
        @"GET /a.CSS?v=2 HTTP/1.1" 200 5
        @"GET /font.woff2 HTTP/1.1" 200 5
        @"HEAD /a HTTP/1.1" 200 5
        @"GET /a HTTP/1.1" 404 5
        @"-" 400 0
         "a piece of an agent"
        """;
    Reading reading = Reading.of(VIEWS, log.replace("@", LOG_START));
    assertThat(reading.items())
        .containsExactly(
            "{'type':'view','content':'/a?x=b.css','ip':'0:0:0:0:0:0:0:1','at':1769821200000}",
            "{'type':'view','content':'/%EA%B8%80','ip':'0:0:0:0:0:0:0:1','agent':'A \\'B\\'','at':1769821200000}",
            "{'type':'view','content':'/old\\'quote','ip':'0:0:0:0:0:0:0:1','at':1769821200000}");
    assertThat(reading.badLines()).singleElement().asString().startsWith("line 9: not a log line");
  }

  @Test
  void aDamagedFileIsReadOrRefusedButNeverCrashes() {
    List<String> seeds =
        List.of(
            "user,path,date,views,tags\n10,\"/a,b\",31/01/2026 1:00 pm,\"1,200\",[\"x\"]\n2,/b,46053,7e2,{a}\n",
            "{\"user\":1e3,\"path\":\"/a\",\"day\":\"20260131\",\"views\":5,\"tags\":[1]}\n"
                .repeat(2),
            "[{\"path\":\"/a\",\"user\":{\"id\":1},\"views\":2},\n{\"path\":\"/b\",\"bot\":true}]",
            "#Fields: date time cs-uri-stem c-ip cs-host sc-status\n2026-01-31 10:00:00 /a [::1]:5 www.a.example 200\n",
            "a.example 10.0.0.1, ::1 - - [31/Jan/2026:01:00:00 +0000] 7 \"GET /a HTTP/1.1\" 200 5 \"-\" \"b\" \"::2\"\n",
            "2026-01-31T10:00:00Z 10.0.0.1 GET /a 200 \"Mozilla/5.0 (X11)\"\n",
            (LOG_START + "\"GET /a HTTP/1.1\" 200 5 \"-\" \"b\"\n").repeat(2));
    byte[] noise = "\",;\t\n\\ []{}:/.-+eE0199#é\0".getBytes(UTF_8);
    Random random = new Random(3);
    int read = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] file = seeds.get(round % seeds.size()).getBytes(UTF_8);
      for (int i = random.nextInt(6); i > 0; i--) {
        file[random.nextInt(file.length)] = noise[random.nextInt(noise.length)];
      }
      String[] columns =
          random.nextInt(5) == 0 ? new String[] {"-", "content", "date"} : new String[0];
      try {
        Reading.of(
            new Recorder(), List.of(ImportType.values()).get(random.nextInt(3)), file, columns);
        read++;
      } catch (Problem refusal) {
        assertThat(refusal.detail()).doesNotContain("\0");
      }
    }
    assertThat(read).isGreaterThan(500);
  }
}
