package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.config.Site;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The script cannot know a space's sites. So where a page's canonical link leads to another origin,
 * it sends that link, a tab and the page's address as the id, and the choice is made here.
 */
final class CanonicalLinks {
  private static final Set<String> IDS = Set.of("id", "unless");
  private static final Pattern LINK_AND_PAGE = Pattern.compile("(http[^\t]++)\t([^\t]++)");
  private static final Pattern AROUND_SITE = Pattern.compile("^[^/]*+//(?:www\\.)?|(?s)[/?#].*+");

  private CanonicalLinks() {}

  /** The query, with each such pair replaced by the id that holds. */
  static Fields chosen(Site listed, Fields query) {
    Fields chosen = new Fields();
    query.forEach(
        (name, value) ->
            chosen.add(name, IDS.contains(name) ? choose(listed, value.toString()) : value));
    return chosen;
  }

  /** The link if it is on the page's site or on a listed one, else the page. Any other id stays. */
  private static String choose(Site listed, String id) {
    if (id.indexOf('\t') < 0) {
      return id;
    }
    Matcher both = LINK_AND_PAGE.matcher(id);
    if (!both.matches()) {
      return id;
    }
    String site = siteOf(both.group(1));
    boolean ours =
        site.equals(siteOf(both.group(2)))
            || listed.origins().stream().map(CanonicalLinks::siteOf).anyMatch(site::equals);
    return both.group(ours ? 1 : 2);
  }

  /** The host and the port, without www. */
  private static String siteOf(String url) {
    return AROUND_SITE.matcher(url).replaceAll("");
  }
}
