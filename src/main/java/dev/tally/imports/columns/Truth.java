package dev.tally.imports.columns;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which tables say yes and no. */
public final class Truth {
  private static final Pattern WHOLE = Pattern.compile("(-?\\d)(?:[.,]0++)?(?:[eE]\\+?0++)?");

  private static final Pattern UNSET = Pattern.compile("(?i)000[01]-.*|none|null|na[nt]|n/a");

  private static final Set<String> YES = Words.cells("yes");
  private static final Set<String> NO = Words.cells("no");
  private static final Set<String> TAKEN_BACK = Words.cells("taken-back");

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
    String word = plain(cell).toLowerCase(Locale.ROOT);
    return YES.contains(word) ? Boolean.TRUE : NO.contains(word) ? Boolean.FALSE : null;
  }

  /** As {@link #of}, with the states of a row that stands or was taken back. */
  public static @Nullable Boolean ofLike(String cell) {
    String word = cell.toLowerCase(Locale.ROOT);
    return of(word.equals("active") ? "yes" : TAKEN_BACK.contains(word) ? "no" : cell);
  }

  /** Whether every cell that is not empty says yes or no. */
  static boolean areAll(Collection<String> cells) {
    return cells.stream().allMatch(cell -> cell.isEmpty() || of(cell) != null);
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
