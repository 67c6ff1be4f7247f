package dev.tally.browser;

import dev.tally.testing.Programs;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A site with an origin of its own, whose pages a test writes. */
final class TestSite implements AutoCloseable {
  private static final Path SOURCES = Path.of("src/test/sites");

  /** As strict as the manual promises that a site may be. */
  private static final String STRICT = "style-src 'none'; require-trusted-types-for 'script'";

  private final Vertx vertx = Vertx.vertx();
  private final HttpServer server =
      vertx.createHttpServer().requestHandler(this::serve).listen(0, "127.0.0.1").await();
  private final Map<String, String> files = new ConcurrentHashMap<>();
  private volatile String anyPage = "";
  private volatile String policy = STRICT;

  String url() {
    return "http://127.0.0.1:" + server.actualPort();
  }

  void page(String path, String html) {
    files.put(path, html);
  }

  /** For every path that has no page of its own. */
  void anyPage(String html) {
    anyPage = html;
  }

  /** Lets pages write HTML and styles, as routers and old browsers must. */
  void dropPolicy() {
    policy = "";
  }

  /** Serves a file of src/test/sites with the libraries that it imports, and gives its tag. */
  String bundle(String file) {
    Path esbuild = SOURCES.resolve("node_modules/.bin/esbuild");
    Programs.require(esbuild, "the libraries that `npm ci` installs in " + SOURCES);
    dropPolicy();
    files.put(
        "/" + file + ".js",
        Programs.run(
            esbuild.toString(),
            SOURCES.resolve(file).toString(),
            "--bundle",
            "--jsx=automatic",
            "--log-level=error"));
    return "<script defer src=/" + file + ".js></script>";
  }

  void reset() {
    files.clear();
    policy = STRICT;
  }

  private void serve(HttpServerRequest request) {
    String type = request.path().endsWith(".js") ? "text/javascript" : "text/html";
    request
        .response()
        .putHeader("Content-Type", type + "; charset=utf-8")
        .putHeader("Content-Security-Policy", policy)
        .end(files.getOrDefault(request.path(), anyPage));
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
