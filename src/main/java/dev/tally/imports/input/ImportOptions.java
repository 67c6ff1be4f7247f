package dev.tally.imports.input;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flags of an import. A null leaves the choice to the reader. */
public record ImportOptions(
    ImportType type,
    List<String> columns,
    List<String> where,
    @Nullable String since,
    @Nullable String until,
    @Nullable String logFormat,
    @Nullable String delimiter,
    @Nullable Boolean header,
    Charset encoding,
    @Nullable DateOrder dates,
    @Nullable ZoneId timezone,
    @Nullable Character decimal,
    boolean verbatim,
    @Nullable String kind,
    @Nullable String ties,
    boolean total,
    String label,
    String space) {

  /** For a message on what the space lacks, since it may be the wrong one. */
  public String theSpace() {
    return "the space " + space + " (--space picks another)";
  }

  /** Whether 01/02/2026 is in February or in January. */
  public enum DateOrder {
    DMY,
    MDY
  }
}
