package dev.tally.imports.columns;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The ways in which tables say yes and no. */
public final class Truth {
  private Truth() {}

  /** Null if the cell says neither. */
  public static @Nullable Boolean of(String cell) {
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "true", "t", "1", "1.0", "yes", "y", "like", "liked", "up", "upvote" -> true;
      case "false",
          "f",
          "0",
          "0.0",
          "-1",
          "no",
          "n",
          "unlike",
          "unliked",
          "dislike",
          "disliked",
          "down",
          "downvote" ->
          false;
      default -> null;
    };
  }

  static boolean isWord(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
  }

  static boolean isOfLiking(String cell) {
    return cell.matches("(?i)(un|dis)?liked?|(up|down)(vote)?");
  }

  /** Whether a flag or a time is set. MySQL writes a time that is not as zeros. */
  static boolean isSet(String cell) {
    return !cell.isEmpty()
        && !Boolean.FALSE.equals(of(cell))
        && !cell.matches("(?i)000[01]-.*|none|null|na[nt]");
  }
}
