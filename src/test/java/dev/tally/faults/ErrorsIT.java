package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.TallyVerticle;
import dev.tally.cli.Main;
import dev.tally.testing.Child;
import dev.tally.testing.TallyProcess;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsIT extends Rig {
  @ParameterizedTest
  @CsvSource({
    "-XX:+UseG1GC, swallowed, OutOfMemoryError",
    "-XX:+UseSerialGC, swallowed, OutOfMemoryError",
    "-XX:+UseG1GC, uncaught, StackOverflowError"
  })
  void theBareJarExitsAfterAnError(String collector, String harm, String error) {
    Child node = start(own(new Harmed(collector, "jar", harm)));

    write(node, "harm", "");

    assertThat(node.awaitExit()).isEqualTo(3);
    assertThat(node.log()).contains("tally: exiting after java.lang." + error);
  }

  @Test
  void theLibraryFailsItsProbesAfterAnErrorButNotAfterMereCollections() throws IOException {
    Child node = start(own(new Harmed("-XX:+UseParallelGC", "library", "swallowed")));
    eventually(() -> node.log().contains("collected"));
    assertThat(status(node, "/health/live")).isEqualTo(200);

    write(node, "harm", "");

    eventually(() -> status(node, "/health/live") == 503);
    assertThat(status(node, "/health/ready")).isEqualTo(503);
  }

  private static int status(Child node, String path) throws IOException {
    URI probe = URI.create("http://" + node.address() + path);
    return ((HttpURLConnection) probe.toURL().openConnection()).getResponseCode();
  }

  /** The built jar, with a thread beside it that does harm once the file {@code harm} exists. */
  static final class Harmed extends Child {
    private final String collector;
    private final String form;
    private final String harm;

    Harmed(String collector, String form, String harm) {
      super("harmed");
      this.collector = collector;
      this.form = form;
      this.harm = harm;
    }

    @Override
    protected List<String> command() {
      return List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-Xmx64m",
          "-XX:TieredStopAtLevel=1",
          "-Djava.io.tmpdir=" + folder(),
          collector,
          "-cp",
          TallyProcess.JAR + File.pathSeparator + Path.of("target/test-classes").toAbsolutePath(),
          Program.class.getName(),
          form,
          harm,
          "" + port());
    }

    @Override
    protected void prepare(Map<String, String> environment) {
      environment.keySet().removeIf(variable -> variable.startsWith("TALLY_"));
    }
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      new Thread(() -> harm(arguments[1])).start();
      if (arguments[0].equals("jar")) {
        Main.main(new String[] {"serve", "--port", arguments[2]});
      }
      DeploymentOptions options =
          new DeploymentOptions().setConfig(JsonObject.of("port", arguments[2]));
      Vertx.vertx().deployVerticle(new TallyVerticle(), options).await();
      System.gc();
      System.gc();
      System.out.println("collected");
    }

    private static void harm(String harm) {
      while (Files.notExists(Path.of("harm"))) {
        LockSupport.parkNanos(20_000_000);
      }
      if (harm.equals("uncaught")) {
        throw new StackOverflowError();
      }
      Future.succeededFuture().map(start -> new byte[100 << 20]);
    }
  }
}
