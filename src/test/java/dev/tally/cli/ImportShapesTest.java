package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file gives its right count, or stops with flags that do when they are pasted. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ImportShapesTest {
  private final FreshSpaces spaces = new FreshSpaces(110);

  @AfterAll
  void stop() {
    spaces.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          likes  | user,post,rating~1,5,0~2,5,4                          |            | /5 2
          views  | user,path,time~u,/x,2026-03-01 18:00~u,/x,2026-03-01 12:00~u,/x,2026-03-01 08:00 | | /x 3 by 1
          views  | path,count~/x,1~/x,1                                  |            | /x 2
          likes  | user,post,reaction~1,5,like~2,5,Like                  |            | /5 2
          counts | day,page,total_views~2026-01-01,/x,9~2026-01-02,/x,4  |            | /x 13
          counts | slug,views~soup,20~cake,10~Tea,31                     | more than  | /Tea 31, /cake 10, /soup 20
          counts | name,found,views~soup,True,2~cake,True,1              | content=name | /cake 1, /soup 2
          likes  | user,post,opinion~1,5,Like~2,5,Dislike                |            | /5 1
          likes  | user,post,is_active~1,5,1~2,5,0                       |            | /5 1
          likes  | user,post,removedAt~1,5,0000-00-00~2,5,2026-01-31     |            | /5 1
          likes  | user,post,score~1,5,1~2,5,-1                          | "-1"       | /5 1
          likes  | user,post,vote~1,5,1~2,5,1~2,5,-1~3,5,1~3,5,0         | "-1"       | /5 1
          likes  | user,post,vote_type~1,5,1~2,5,1~2,5,-1                | "-1"       | /5 1
          likes  | user,post,status~1,5,active~2,5,active~2,5,deleted    | "deleted"  | /5 1
          likes  | user,post,event~1,5,view~2,5,view~3,5,like            | "view"     | /5 1
          likes  | user,post,event~1,5,view~2,5,like~3,5,like~3,5,unlike | "view"     | /5 1
          likes  | user,post,deleted~1,5,0~1,5,1~2,5,1~2,5,0             |            | /5 2
          likes  | user,post,day~1,5,2026-01-31~Total,1,~2,5,2026-01-31  |            | /5 2
          likes  | user,post,state~1,5,held~2,5,held~3,5,approved        | "held"     | /5 1
          likes  | user,post_id,comment_id~1,5,~2,5,8                    | comment_id | /5 1
          likes  | uid,likeable_type,likeable_id~1,Photo,5~1,Album,5     | "Album"    | /Album:5 1, /Photo:5 1
          likes  | id,user,it's for,type~1,ann,tea,like~2,bob,tea,share   | "share"    | /tea 1
          views  | /x;1769821200~/x;1769821300                           | the time   | /x 2
          views  | session,order_id,seen~s,9,/x                          | "seen"     | /x 1 by 1
          views  | path,is_bot,device_type~/x,0,phone~/x,0,tv~/x,1,tv    |            | /x 2
          views  | path,bot~/x,0E+00~/x,０~/x,1.0 | | /x 2
          views  | path,method,status~/x,GET,ok~/x,GET,gone | "gone" | /x 1
          views  | path,event~/x,click~/x,page_view                      | "click"    | /x 1
          views  | url~https://www.a.example/x~http://a.example/x        |            | /x 2
          views  | url~https://a.example/x~https://b.example/x           | b.example  | /x 1
          views  | path,zeit~/x,31.01.2026 10:00                         | time=zeit  | /x 1
          counts | Seite;Klicks~/x;1.200~/y;7                            | Klicks     | /x 1200, /y 7
          counts | page,views~/x,20~/y,10~Yhteensä,31                    |            | /x 20, /y 10
          counts | video,title,views~รวม,,33~abc,A,20~def,B,10           |            | /abc 20, /def 10
          counts | slug,views~Razem,30~soup,20~cake,10                   | "Razem"    | /cake 10, /soup 20
          counts | slug,views~Soup,20~Total,30~cake,10                   |            | /Soup 20, /cake 10
          counts | page,views~/x,20~Yhteensä,30~/y,10                    |            | /x 20, /y 10
          counts | page,views~/x,20~Subtotal,20~/y,9~Subtotal,9~/z,1     | "Subtotal" | /x 20, /y 9, /z 1
          counts | slug,views~soup,20~total,5~cake,10                    |            | /cake 10, /soup 20, /total 5
          counts | slug,views~tea,30~soup,20~cake,10                     |            | /cake 10, /soup 20, /tea 30
          counts | page,views~/,30~/x,20~/y,10                           |            | / 30, /x 20, /y 10
          counts | page,views~/x,20~/y,10~Total (2 posts),30             |            | /x 20, /y 10
          counts | id,views~1,20~2,10~TOTAL 2026,30                      |            | /1 20, /2 10
          counts | page,views~/x,20~/y,10~All posts,28                   | All posts  | /x 20, /y 10
          counts | page,views~/x,2~/y,3~/z,1~Total,6~average,2           | average    | /x 2, /y 3, /z 1
          counts | id,views~Part 1,1~Part 2,2~Part 3,9                   |            | /Part 1 1, /Part 2 2, /Part 3 9
          views  | uri,args,status~/c#,,200~/why?,a=1,200~/x?a=1,a=1,200 |            | /c%23 1, /why%3F?a=1 1, /x?a=1 1
          views  | uri,args,status~/%41,a=1,200                          |            | /%2541?a=1 1
          views  | uri,args,status~/%41,,200~/x?a=1,a=1,200              |            | /A 1, /x?a=1 1
          views  | uri,status~/x?a=1,200                                 |            | /x?a=1 1
          likes  | user,post,liked,day~1,5,0,2026-01-02~1,5,1,2026-01-02~2,5,1,2026-01-01 | | /5 1
          counts | page,hostname,views~/x,a.example,2~/x,localhost,9     | localhost  | /x 2
          counts | id,time,reaction0,url~1,40,3,/x~2,2,,/x | | /x 42
          counts | name,visitors,pageviews,bounce_rate~/x,3,8,50         |            | /x 8
          """)
  void tables(String subject, String text, String stop, String right, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("table"), text.replace('~', '\n'));
    assertThat(spaces.counted(subject, file, stop)).isEqualTo(right);
  }

  /** Each line is written for seven requests, of which two are views by different people. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          IP - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT"                       | |
          IP:PORT - - [LOCAL] 77 "VERB PATH HTTP/1.1" CODE 5 9 "-" "AGENT"             | |
          www.a.example IP - ann [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "AGENT" "-"       | |
          IP, 10.1.1.1 - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT"             | |
          ::1 - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" "9.9.9.PORT, IP"     | |
          IP - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" "9.9.9.PORT"          | |
          10.1.1.1 - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" IP | |
          10.1.1.1 - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" upstream=9.9.9.9 xff=IP, 10.1.1.2 rt=0.1 | |
          DAYT10:00:00Z a.example 10.1.1.1 [IP, 10.1.1.2] VERB PATH CODE 0.1 "AGENT" | | [$http_x_forwarded_for]
          "IP, 10.1.1.1" - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" | |
          10.1.1.1 - - "9.9.9.PORT, IP" [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" | |
          10.1.1.1 - - [LOCAL] "IP" "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" | |
          10.1.1.1 - - [LOCAL] "VERB PATH HTTP/1.1" CODE 5 "IP, 10.1.1.2" "-" "AGENT" | |
          `[LOCAL]|IP|VERB PATH HTTP/1.1|CODE|AGENT` | | time=1
          IP - - [LOCAL] (0 s) "VERB PATH HTTP/1.1" CODE 5 "-" "AGENT" | |
          `DAYT10:00:00+00:00|IP|CODE|VERB|PATH|AGENT` | | agent=6
          `HIT|CODE|1769853600000|PORT|IP|-|https://a.examplePATH|VERB|AGENT|DE` | | content=7
          Jan 31 10:00:00 web nginx: IP - - [LOCAL] "VERB PATH HTTP/2" CODE 5 "" "AGENT" | |
          DAY 10:00:00 IP VERB PATH - PLUS CODE | #Fields: date time c-ip cs-method cs-uri-stem cs-uri-query cs(User-Agent) sc-status |
          DAY 10:00:00 "IP" VERB PATH "AGENT" CODE | #Fields: date-local time-local c-ip cs-method cs-uri-stem cs(User-Agent) sc-status |
          DAY 10:00:00,IP,VERB,PATH,CODE,AGENT | time,ip,method,url,status,agent |
          {"ts":1769853600.1,"request":{"remote_ip":"10.0.0.1","method":"VERB","uri":"PATH","headers":{"User-Agent":["AGENT"],"X-Forwarded-For":["IP"]}},"user_id":"all","status":CODE} | |
          {"ClientAddr":"IP:PORT","ClientHost":"IP","OriginStatus":0,"DownstreamStatus":CODE,"RequestMethod":"VERB","RequestPath":"PATH","StartUTC":"DAYT10:00:00.123456789Z","request_User-Agent":"AGENT"} | |
          {"time_local":"LOCAL","remote_addr":"IP","remote_user":"","request":"VERB PATH HTTP/1.1","uri":"/index.php","status":"CODE","request_time":"0.1","http_user_agent":"AGENT"} | |
          [LOCAL] CODE - VERB https a.example "PATH" [Client IP] "AGENT"               | | --log-format
          Jan 31 10:00:00 lb haproxy[7]: IP:PORT [LOCAL] in app/a CODE ---- "VERB PATH HTTP/1.1" x "AGENT" | | --log-format
          https DAYT10:00:00Z IP:PORT CODE "VERB https://a.example:443PATH HTTP/1.1" "AGENT" | | --log-format
          """)
  void logs(String line, String header, String stop, @TempDir Path folder) throws IOException {
    StringBuilder log = new StringBuilder(header == null ? "" : header + "\n");
    String browser = "Mozilla/5.0 (X11; Linux) Firefox/140";
    String[][] requests = {
      {"1", "GET", "/x", "200", browser},
      {"1", "GET", "/x", "200", browser},
      {"2", "GET", "/x", "304", browser},
      {"3", "GET", "/x", "200", "Mozilla/5.0 (compatible; SomeBot/1.0)"},
      {"4", "POST", "/x", "200", browser},
      {"5", "GET", "/y", "404", browser},
      {"6", "GET", "/feed.xml", "200", browser}
    };
    int port = 100;
    for (String[] request : requests) {
      log.append(
          line.replace("IP", "203.0.113." + request[0])
                  .replace("PORT", String.valueOf(port++))
                  .replace("LOCAL", "31/Jan/2026:10:00:00 +0000")
                  .replace("DAY", "2026-01-31")
                  .replace("VERB", request[1])
                  .replace("PATH", request[2])
                  .replace("CODE", request[3])
                  .replace("PLUS", request[4].replace(' ', '+'))
                  .replace("AGENT", request[4])
              + "\n");
    }
    assertThat(spaces.counted("views", Files.writeString(folder.resolve("log"), log), stop))
        .isEqualTo("/x 2 by 2");
  }

  @Test
  void aSortedTableIsWatchedPastItsFirstRows(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("table");
    Files.writeString(file, "user,post,vote\n" + "1,5,1\n".repeat(21_000) + "2,5,-1\n");
    assertThat(spaces.counted("likes", file, "\"vote\"")).isEqualTo("/5 1");

    Files.writeString(
        file,
        "{\"user\":1,\"post\":5}\n".repeat(1500) + "{\"user\":2,\"post\":5,\"deleted\":true}\n");
    assertThat(spaces.counted("likes", file, null)).isEqualTo("/5 1");
  }

  @Test
  void anAddressInThePlaceOfTheHostIsNotTheClient(@TempDir Path folder) throws IOException {
    String line = "%s - - [31/Jan/2026:10:00:00 +0000] \"GET /x HTTP/1.1\" 200 5\n";
    String log =
        line.formatted("203.0.113.9 10.0.0.1")
            + line.formatted("203.0.113.9 10.0.0.2")
            + line.formatted("a.example 10.0.0.3");
    Path file = Files.writeString(folder.resolve("log"), log);
    assertThat(spaces.counted("views", file, "host=203.0.113.9")).isEqualTo("/x 2 by 2");
  }

  @Test
  void aProxyIsNotTakenForTheVisitors(@TempDir Path folder) throws IOException {
    String line =
        "127.0.0.1 - - [31/Jan/2026:10:00:00 +0000] \"GET /x HTTP/1.1\" 200 5 \"-\" \"Mozilla/5.0 (X11; Linux) Firefox/%d\"\n";
    Path file =
        Files.writeString(
            folder.resolve("log"), (line.formatted(139) + line.formatted(140)).repeat(10));
    assertThat(spaces.counted("views", file, "a proxy")).isEqualTo("/x 20");
  }

  @ParameterizedTest
  @CsvSource({
    "%s, ''",
    "-, ' \"-\" \"-\" rt=0.1 host=%s xff=\"-\"'",
    "-, ' %s 0.1'",
  })
  void hostsAreNotMergedWhereverTheyStand(String identity, String end, @TempDir Path folder)
      throws IOException {
    String line =
        "203.0.113.9 "
            + identity
            + " - [31/Jan/2026:10:00:00 +0000] \"GET /%2$s HTTP/1.1\" 200 5"
            + end
            + "\n";
    String log = line.formatted("a.example", "x") + line.formatted("b.example", "y");
    Path file = Files.writeString(folder.resolve("log"), log);
    assertThat(spaces.counted("views", file, "host=a.example")).isEqualTo("/x 1 by 1");
  }

  @Test
  void theFieldsOfAW3cLogMayChange(@TempDir Path folder) throws IOException {
    String log =
        """
        #Fields: date time cs-uri-stem sc-status
        2026-01-31 10:00:00 /x 200
        #Fields: date time sc-status cs-uri-query cs-uri-stem
        2026-01-31 10:00:01 200 p=1 /x
        """;
    assertThat(spaces.counted("views", Files.writeString(folder.resolve("log"), log), null))
        .isEqualTo("/x 1, /x?p=1 1");
  }
}
