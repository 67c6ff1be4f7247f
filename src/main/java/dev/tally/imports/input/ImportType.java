package dev.tally.imports.input;

import com.google.common.base.Ascii;

/** What a file holds. */
public enum ImportType {
  LIKES,
  VIEWS,
  COUNTS;

  /** As the command is called. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
