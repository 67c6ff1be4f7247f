package dev.tally.browser;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.tally.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The Chromium on PATH, headless, and told to make no requests of its own. */
final class Chromium implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 30_000;

  private final Playwright playwright;
  private final Browser browser;

  /** Uncaught errors of every page. */
  final List<String> errors = new CopyOnWriteArrayList<>();

  Chromium() {
    Path chromium = Programs.path("chromium");
    playwright =
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(
                    Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        Programs.path("node").toString())));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(chromium)
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
  }

  /** A fresh profile. Its agent is an ordinary one, since a headless browser's is a crawler's. */
  BrowserContext profile(Browser.NewContextOptions options) {
    BrowserContext profile =
        browser.newContext(options.setUserAgent(Visitor.AGENT).setLocale("en-US"));
    profile.setDefaultTimeout(PATIENCE_MILLIS);
    profile.onWebError(error -> errors.add(error.error()));
    return profile;
  }

  @Override
  public void close() {
    playwright.close();
  }
}
