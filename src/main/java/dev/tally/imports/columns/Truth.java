package dev.tally.imports.columns;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which tables say yes and no. */
public final class Truth {
  private static final Pattern WHOLE = Pattern.compile("(-?\\d)(?:[.,]0++)?(?:[eE]\\+?0++)?");

  private static final Pattern UNSET = Pattern.compile("(?i)000[01]-.*|none|null|na[nt]|n/a");

  private Truth() {}

  /** One spelling for a code that a spreadsheet has saved as 1.0, 1.00E+00 or in full width. */
  static String plain(String cell) {
    if (cell.isEmpty() || (cell.length() == 1 && cell.charAt(0) < 0x80)) {
      return cell;
    }
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC);
    Matcher whole = WHOLE.matcher(text);
    return whole.matches() ? whole.group(1) : text;
  }

  /** Null if the cell says neither. */
  public static @Nullable Boolean of(String cell) {
    return switch (plain(cell).toLowerCase(Locale.ROOT)) {
      case "true", "t", "1", "yes", "y", "like", "liked", "up", "upvote" -> true;
      case "false",
          "f",
          "0",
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

  /** As {@link #of}, with the states of a row that stands or was taken back. */
  public static @Nullable Boolean ofLike(String cell) {
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "active" -> true;
      case "inactive", "deleted", "removed", "canceled", "cancelled", "revoked" -> false;
      default -> of(cell);
    };
  }

  static boolean isWord(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
  }

  static boolean isOfLiking(String cell) {
    return cell.matches("(?i)(un|dis)?liked?|(up|down)(vote)?");
  }

  static boolean isAgainst(String cell) {
    return cell.matches("(?i)-1|disliked?|down(vote)?");
  }

  /** Whether a flag or a time is set. MySQL writes a time that is not as zeros. */
  static boolean isSet(String cell) {
    return !cell.isEmpty() && !Boolean.FALSE.equals(of(cell)) && !UNSET.matcher(cell).matches();
  }
}
