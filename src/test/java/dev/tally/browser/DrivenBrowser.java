package dev.tally.browser;

import static org.awaitility.Awaitility.await;

import dev.tally.testing.Child;
import dev.tally.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Firefox or WebKit from PATH, driven through WebDriver. */
final class DrivenBrowser implements AutoCloseable {
  enum Engine {
    FIREFOX,
    WEBKIT
  }

  private final List<Child> children = new ArrayList<>();
  private final RemoteWebDriver driver;

  DrivenBrowser(Engine engine) throws IOException {
    driver =
        switch (engine) {
          case FIREFOX -> firefox();
          case WEBKIT -> webKit();
        };
  }

  RemoteWebDriver driver() {
    return driver;
  }

  /** Waits until a JavaScript expression has this value, as text. */
  void awaitValue(String expression, String value) {
    await(expression)
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(50))
        .until(() -> String.valueOf(driver.executeScript("return " + expression)), value::equals);
  }

  private RemoteWebDriver firefox() throws IOException {
    String binary = Programs.path("firefox-esr").toString();
    Programs.require("geckodriver");
    Child server =
        start(port -> List.of("geckodriver", "--port=" + port, "--websocket-port=0"), Map.of());
    // It asks its maker for settings and updates, unless it can look up no name.
    Map<String, Object> options =
        Map.of(
            "binary", binary,
            "args", List.of("-headless"),
            "prefs", Map.of("network.dns.disabled", true, "network.proxy.type", 0));
    return connect(server, Map.of("moz:firefoxOptions", options));
  }

  /** It has no headless mode, so it gets a screen of its own. */
  private RemoteWebDriver webKit() throws IOException {
    Programs.require("WebKitWebDriver");
    Child screen = new Screen();
    screen.start();
    children.add(screen);
    String home = screen.folder().toString();
    Child server =
        start(
            port -> List.of("WebKitWebDriver", "--port=" + port),
            Map.of(
                "DISPLAY",
                ":" + screen.port(),
                "HOME",
                home,
                "WEBKIT_DISABLE_COMPOSITING_MODE",
                "1"));
    return connect(server, Map.of("browserName", "MiniBrowser"));
  }

  private Child start(IntFunction<List<String>> command, Map<String, String> variables) {
    Child child =
        new Child("webdriver") {
          @Override
          protected List<String> command() {
            return command.apply(port());
          }

          @Override
          protected void prepare(Map<String, String> environment) {
            environment.putAll(variables);
          }
        };
    child.start();
    children.add(0, child);
    return child;
  }

  private static RemoteWebDriver connect(Child server, Map<String, Object> capabilities)
      throws IOException {
    return new RemoteWebDriver(
        URI.create("http://" + server.address()).toURL(),
        new ImmutableCapabilities(capabilities),
        false);
  }

  @Override
  public void close() {
    driver.quit();
    for (Child child : children) {
      child.terminate(); // so that the screen removes its socket
      child.close();
    }
  }

  /** Its free port serves as the number of a free display. */
  private static final class Screen extends Child {
    Screen() {
      super(Programs.require("Xvfb"));
    }

    @Override
    protected List<String> command() {
      return List.of("Xvfb", ":" + port(), "-nolisten", "tcp");
    }

    @Override
    protected boolean isReady() {
      return Files.exists(Path.of("/tmp/.X11-unix/X" + port()));
    }
  }
}
