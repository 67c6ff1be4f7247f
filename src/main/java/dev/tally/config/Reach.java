package dev.tally.config;

import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The spaces that a caller may touch.
 *
 * @param only null for all
 */
public record Reach(@Nullable Set<String> only) {
  public static final Reach ALL = new Reach(null);

  public static Reach of(String space) {
    return new Reach(Set.of(space));
  }

  public boolean has(String space) {
    return only == null || only.contains(space);
  }

  /** Ask this before whether the space exists, which is not such a key's to know. */
  public String require(@Nullable String named) {
    String space = named == null ? Space.DEFAULT : named;
    if (only != null && !only.contains(space)) {
      throw new Problem(403, "this key reaches only these spaces: " + String.join(", ", only));
    }
    return space;
  }

  /** For what concerns the whole service. */
  public void requireAll(String what) {
    if (only != null) {
      throw new Problem(403, "a key that is limited to spaces cannot " + what);
    }
  }
}
