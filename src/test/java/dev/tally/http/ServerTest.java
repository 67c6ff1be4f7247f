package dev.tally.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.config.Settings;
import dev.tally.testing.Child;
import dev.tally.testing.Mode;
import dev.tally.testing.Programs;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServerTest {
  @Test
  void theIdleTimeoutIsASetting() {
    Settings settings = Settings.read(JsonObject.of("idleTimeout", "11m"));

    assertThat(HttpVerticle.options(settings).getIdleTimeout()).isEqualTo(660);
  }

  @Test
  void theMetricsIncludeTheJvms() {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED)) {
      assertThat(tally.metric("jvm_threads_live_threads")).isPositive();
      assertThat(tally.send("GET", "/metrics", null).body())
          .contains("jvm_memory_used_bytes{", "jvm_gc_live_data_size_bytes", "process_cpu_usage");
    }
  }

  @Test
  void theManualsNginxBlockTakesALargeRestore() throws Exception {
    try (TestTally source = TestTally.start(Mode.EMBEDDED);
        TestTally target = TestTally.start(Mode.EMBEDDED);
        Child nginx = new ManualsNginx(target.url())) {
      source.events(
          "default",
          IntStream.range(0, 2000)
              .mapToObj(i -> JsonObject.of("type", "view", "content", "c".repeat(500) + i))
              .toList());
      String backup = source.send("GET", "/v1/export", null).body();
      assertThat(backup.length()).as("more than nginx takes by default").isGreaterThan(1 << 20);

      HttpResponse<String> answer =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(
                          URI.create("http://" + nginx.address() + "/tally/v1/restore"))
                      .version(HttpClient.Version.HTTP_1_1)
                      .header("Authorization", "Bearer " + TestTally.KEY)
                      .POST(HttpRequest.BodyPublishers.ofString(backup))
                      .build(),
                  HttpResponse.BodyHandlers.ofString());

      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
      assertThat(target.get("/v1/totals").getLong("views")).isEqualTo(2000);
    }
  }

  private static final class ManualsNginx extends Child {
    ManualsNginx(String upstream) throws IOException {
      super(Programs.require("nginx"));
      String block =
          Files.readString(Path.of("docs/operations.md"))
              .split("```nginx", 2)[1]
              .split("```", 2)[0];
      String folders =
          "client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;";
      Files.writeString(
          folder().resolve("nginx.conf"),
          "daemon off; master_process off; pid pid; events {} http { access_log off; %s server { listen %s; %s } }"
              .formatted(folders, address(), block.replace("http://127.0.0.1:8080", upstream)));
      start();
    }

    @Override
    protected List<String> command() {
      return List.of("nginx", "-p", folder().toString(), "-e", "stderr", "-c", "nginx.conf");
    }
  }
}
