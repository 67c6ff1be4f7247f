package dev.tally.config;

import java.util.List;

/**
 * What a space opens to browsers.
 *
 * @param origins none keeps the public routes closed
 * @param jwtSecret with which the site signs its users' tokens; empty for none
 */
public record Site(List<String> origins, String jwtSecret, boolean badgeCounts) {
  static Site read(Section space) {
    return new Site(
        space.list("origins", origin -> origin),
        space.get("jwtSecret", "", secret -> secret),
        space.get("badgeCounts", "false", Section::flag));
  }

  @Override
  public String toString() {
    return "Site" + origins;
  }
}
