package dev.tally.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import dev.tally.http.Routes;
import dev.tally.text.Bundled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/**
 * The script and the dashboard's files. They are held in memory, because Vert.x's static handler
 * unpacks the jar to disk, which a read-only container refuses.
 */
final class Assets {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private static final List<String> DASHBOARD =
      List.of(
          "api.js",
          "app.js",
          "csv.js",
          "dashboard.css",
          "dom.js",
          "icon.svg",
          "measures.js",
          "place.js",
          "route.js",
          "session.js",
          "watch.js",
          "words.js",
          "pages/add-site.js",
          "pages/content.js",
          "pages/health.js",
          "pages/overview.js",
          "pages/search.js",
          "pages/settings.js",
          "pages/setup.js",
          "pages/signin.js",
          "pages/tags.js",
          "parts/charts.js",
          "parts/corrections.js",
          "parts/dates.js",
          "parts/download.js",
          "parts/figures.js",
          "parts/forms.js",
          "parts/history.js",
          "parts/likers.js",
          "parts/list.js",
          "parts/notices.js",
          "parts/origins.js",
          "parts/panel.js",
          "parts/ranking.js",
          "parts/rankings.js",
          "parts/snippet.js",
          "parts/top-bar.js");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private static final Map<String, String> DASHBOARD_HEADERS =
      Map.of(
          "Cache-Control", "no-cache",
          "Content-Security-Policy", POLICY,
          "Referrer-Policy", "no-referrer");

  // The last two let a site load the script with an integrity hash, or under an embedder policy.
  private static final Map<String, String> SCRIPT_HEADERS =
      Map.of(
          "Cache-Control", "public, max-age=3600",
          "Access-Control-Allow-Origin", "*",
          "Cross-Origin-Resource-Policy", "cross-origin");

  private final Map<String, Asset> byPath = new HashMap<>();

  Assets() {
    byPath.put("/tally.js", Asset.read("tally.js", SCRIPT_HEADERS));
    byPath.put("/", Asset.read("dashboard/index.html", DASHBOARD_HEADERS));
    byPath.put("/dashboard/uplot.js", Asset.read(UPLOT + "uPlot.esm.js", DASHBOARD_HEADERS));
    byPath.put("/dashboard/uplot.css", Asset.read(UPLOT + "uPlot.min.css", DASHBOARD_HEADERS));
    for (String name : DASHBOARD) {
      byPath.put("/dashboard/" + name, Asset.read("dashboard/" + name, DASHBOARD_HEADERS));
    }
  }

  void mount(Router router) {
    byPath.forEach((path, asset) -> Routes.read(router, path).handler(asset::send));
  }

  private record Asset(
      String type, String etag, Buffer plain, Buffer gzipped, Map<String, String> headers) {

    static Asset read(String resource, Map<String, String> headers) {
      try {
        byte[] bytes = Bundled.text(Assets.class, resource).getBytes(UTF_8);
        var gzipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(gzipped)) {
          out.write(bytes);
        }
        return new Asset(
            Objects.requireNonNull(TYPES.get(Files.getFileExtension(resource))),
            "W/\"" + Hashing.murmur3_128().hashBytes(bytes) + '"',
            Buffer.buffer(bytes),
            Buffer.buffer(gzipped.toByteArray()),
            headers);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void send(RoutingContext context) {
      HttpServerResponse response = context.response();
      response
          .headers()
          .addAll(headers)
          .add("Content-Type", type)
          .add("X-Content-Type-Options", "nosniff")
          .add("Vary", "Accept-Encoding")
          .add("ETag", etag);
      String encodings = String.valueOf(context.request().getHeader("Accept-Encoding"));
      if (context.isFresh()) {
        response.setStatusCode(304).end();
      } else if (encodings.contains("gzip")) {
        response.putHeader("Content-Encoding", "gzip").end(gzipped);
      } else {
        response.end(plain);
      }
    }
  }
}
