package dev.tally.model;

import java.util.List;

/**
 * What a site says of a content.
 *
 * @param title empty for none
 * @param hidden whether it is kept out of rankings
 */
public record Description(List<String> tags, String title, boolean hidden) {
  public static final Description NONE = new Description(List.of(), "", false);
  public static final int MAX_TITLE_BYTES = 512;

  public static Description of(List<String> tags, String title, boolean hidden) {
    return tags.isEmpty() && title.isEmpty() && !hidden
        ? NONE
        : new Description(tags, title, hidden);
  }
}
