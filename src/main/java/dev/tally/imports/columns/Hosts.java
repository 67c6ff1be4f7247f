package dev.tally.imports.columns;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** The site that a row is of. A space is one site, so two in a file would be merged. */
final class Hosts {
  private static final CharMatcher NAME_END = CharMatcher.anyOf(":/?#");

  private Hosts() {}

  /** By the column of hosts, or by a content that is a whole address; empty if neither tells. */
  static String of(TableRow row) {
    String host = row.get(Column.HOST);
    if (!host.isEmpty() && !host.equals("(not set)")) {
      return site(host);
    }
    String content = row.get(Column.CONTENT);
    return isAddress(content) ? site(content) : "";
  }

  static boolean isAddress(String cell) {
    return cell.startsWith("http://") || cell.startsWith("https://");
  }

  /** One spelling, without a scheme, "www." or a port. */
  static String site(String host) {
    int scheme = host.indexOf("://");
    String name = Ascii.toLowerCase(scheme < 0 ? host : host.substring(scheme + 3));
    int end = NAME_END.indexIn(name, name.startsWith("[") ? name.indexOf(']') + 1 : 0);
    return CharMatcher.is('.')
        .trimTrailingFrom(
            name.substring(name.startsWith("www.") ? 4 : 0, end < 0 ? name.length() : end));
  }
}
