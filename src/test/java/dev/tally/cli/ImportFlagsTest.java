package dev.tally.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ImportFlagsTest {
  private final TestTally tally = TestTally.start(Mode.EMBEDDED);

  @AfterAll
  void stop() {
    tally.close();
  }

  @Test
  void aLogFormatMayBeTheWholeDirective(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("log"), "/a [200]\n/b [404]\n");
    Run.against(
            tally,
            "import",
            "views",
            file,
            "--dry-run",
            "--log-format",
            "log_format x '$uri '\n  '[$status]';")
        .succeeds("1 to send", "crawlers count");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          counts --dates=dmy                       | path,day,views~/a,01/02/2026,1      | 2026-02-01
          counts --dates=mdy                       | path,day,views~/a,01/02/2026,1      | 2026-01-02
          counts --timezone=Asia/Seoul             | path,day,views~/a,2026-01-02,1      | 2026-01-02
          views --timezone=Asia/Seoul              | path,time~/a,2026-01-31 10:00       | 1769821200000
          counts --decimal=.                       | path;views~/a;35.000                | "views":35}
          counts --decimal=,                       | path;views~/a;35.000                | "views":35000}
          counts --verbatim                        | id,views~Total,1                    | "Total"
          likes --verbatim                         | user,post~12.0, a                   | " a","user":"12.0"
          likes --kind=like                        | user,post~1,2                       | "kind":"like"
          likes --delimiter=<>                     | user<>post~a,b<>c                   | "user":"a,b"
          likes --columns=user,content --no-header | user,post~ann,cats                  | 2 to send
          likes --columns=user,content --header    | who,what~ann,cats                   | 1 to send
          likes --columns=time=-                   | user,post,time~1,2,soon             | "at":0
          views --since=2026-01-31                 | path,day~/a,2026-01-30~/b,2026-01-31 | 1 to send
          counts --since=2026-01-31                | path,day,views~/a,2026-01-30,1~/a,2026-01-31,2 | 1 to send
          views --where=n=1 --where=n=2            | path,n~/a,1~/b,2~/c,3               | 2 to send
          views --where=n!=1 --where=m=x           | path,n,m~/a,1,x~/b,2,x~/c,3,y       | 1 to send
          views --where=content!=/h                | request~GET /h?x=1 HTTP/1.1~GET /h~GET /a | 1 to send
          views --where=content=/a                 | h - - [31/Jan/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 1~ | 1 to send
          views --where=ip!=203.0.113.9            | path,remote_addr~/a,203.0.113.9:80~/a,203.0.113.8 | 1 to send
          likes --ties=seq                         | seq,user,post,liked~2,u,p,1~1,u,p,0 | 1 to send
          likes --columns=ignore=type              | user,post,type~1,2,a~3,2,b          | 2 to send
          likes --columns=content=a.b+a.c          | {"user":1,"a":{"b":"Post","c":7}}   | "Post:7"
          views --log-format=$status;$uri;$msec    | 200;/a;1769821200.5~404;/b;1769821201 | 1769821200500
          views --log-format=$uri;$http_user_agent | /a;Mozilla/5.0 (X11) ~              | (X11)"}
          views --columns=host=-                   | path,host~/a,a.example~/a,b.example | 2 to send
          counts --encoding=windows-1252           | path;Aufrufe;Gefällt mir~/a;5;2     | "likes":2
          views --log-format=$uri;$status          | /c#;200                             | /c%23
          views --log-format=$uri;$status          | /%41;200                            | /%2541
          views --log-format=$request_uri;$status  | /%41;200                            | /%41"
          views --columns=time=-                   | Views~~path,n~/a,1~~/b,2,3~/c,3     | Read 3 lines
          counts --columns=date=-                  | [~{"path":"/a",~"views":1}~]        | Read 1 line:
          views --encoding=windows-1252            | path~/café                          | /café
          """)
  void aFlagSettlesHowAFileIsRead(String words, String text, String read, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("table"), text.replace('~', '\n'), ISO_8859_1);
    Stream<String> command = Stream.of(("import " + words + " --dry-run").split(" "));
    Run.against(tally, Stream.concat(command, Stream.of(file)).toArray()).succeeds(read);
  }
}
