package dev.tally.imports.columns;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one rule for what a log's view is: a GET of a page that was answered 200 or 304. */
final class PageRequests {
  private static final Set<String> NOT_PAGES = Words.cells("endings-of-no-page");
  private static final Set<String> FOR_PROGRAMS = Words.cells("files-for-programs");
  private static final CharMatcher PATH_END = CharMatcher.anyOf("?#;").precomputed();

  private PageRequests() {}

  /** Why a line is no view, or null if it is one. */
  static @Nullable String whyNot(TableRow row) {
    String status = row.get(Column.STATUS);
    if (row.has(Column.REQUEST)
        ? !row.get(Column.REQUEST).startsWith("GET ")
        : row.has(Column.METHOD) && !row.get(Column.METHOD).equalsIgnoreCase("GET")) {
      return "not a GET";
    } else if (row.has(Column.STATUS) && !status.equals("200") && !status.equals("304")) {
      return "not answered 200 or 304";
    }
    return isPage(row.content())
        ? null
        : "not a page, but a style, script, image, feed or the like";
  }

  private static boolean isPage(String target) {
    int end = PATH_END.indexIn(target);
    String path = Ascii.toLowerCase(end < 0 ? target : target.substring(0, end));
    String name = path.substring(path.lastIndexOf('/') + 1);
    int dot = name.lastIndexOf('.');
    return !path.startsWith("/.well-known/")
        && !path.startsWith("/wp-json/")
        && (dot < 0
            || !(NOT_PAGES.contains(name.substring(dot + 1)) || FOR_PROGRAMS.contains(name)));
  }
}
