package dev.tally.imports;

import com.google.common.base.CharMatcher;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The views in an access log: each GET of a page that was answered 200 or 304. */
final class AccessLog implements Lookahead.Source<Item> {
  private static final Set<String> NOT_PAGES =
      Set.of(
          ("css js mjs cjs wasm"
                  + " apng avif bmp cur gif heic ico jfif jpe jpeg jpg jxl png svg svgz tif tiff"
                  + " webp xbm xpm"
                  + " eot otf ttc ttf woff woff2")
              .split(" "));
  private static final CharMatcher PATH_END = CharMatcher.anyOf("?#;");

  private final Lookahead<Line> lines;
  private final Times times;
  private final Summary summary;
  private boolean combined;

  AccessLog(Lookahead<Line> lines, ZoneId zone, Summary summary) {
    this.lines = lines;
    this.times = new Times(zone, null, false);
    this.summary = summary;
  }

  @Override
  public @Nullable Item next() {
    for (Line line = lines.next(); line != null; line = lines.next()) {
      try {
        Item view = line.text().isBlank() ? null : view(line);
        if (view != null) {
          return view;
        }
      } catch (BadLine fault) {
        summary.bad(line.number(), fault);
      }
    }
    return null;
  }

  private @Nullable Item view(Line line) {
    LogLine log = LogLine.parse(line.whole());
    // A combined line that is cut after its size would pass for a common one.
    if (!line.ended() && (log == null || (combined && log.agent() == null))) {
      throw BadLine.unfinished(line);
    }
    if (log == null) {
      throw new BadLine("not a log line", line.text());
    }
    combined = log.agent() != null;
    long at = times.epochMillis(log.time());
    String target = target(log.request());
    if (target == null) {
      summary.uncounted("not a GET");
    } else if (log.status() != 200 && log.status() != 304) {
      summary.uncounted("not answered 200 or 304");
    } else if (!isPage(target)) {
      summary.uncounted("a style, script, image or font");
    } else if (target.indexOf(Line.UNDECODABLE) >= 0) {
      throw BadLine.undecodable(target);
    } else {
      return new Item.Builder()
          .text("type", "view")
          // Servers log a byte that is not ASCII as \xHH.
          .text("content", target.replace("\\x", "%"))
          .text("ip", log.address())
          .text("agent", Objects.requireNonNullElse(log.agent(), ""))
          .at(at)
          .build(line.number());
    }
    return null;
  }

  private static @Nullable String target(String request) {
    if (!request.startsWith("GET ")) {
      return null;
    }
    int protocol = request.lastIndexOf(" HTTP/");
    return request.substring(4, protocol < 4 ? request.length() : protocol).strip();
  }

  private static boolean isPage(String target) {
    int end = PATH_END.indexIn(target);
    String path = (end < 0 ? target : target.substring(0, end)).toLowerCase(Locale.ROOT);
    // A source map is named after its script or style.
    String name = path.endsWith(".map") ? path.substring(0, path.length() - 4) : path;
    int dot = name.lastIndexOf('.');
    return dot < 0 || !NOT_PAGES.contains(name.substring(dot + 1));
  }
}
