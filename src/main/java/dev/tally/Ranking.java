package dev.tally;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Which ranking is wanted, such as {@code Ranking.of("views").over("7d").withTag("board")}. */
public record Ranking(
    String by,
    @Nullable String period,
    @Nullable LocalDate from,
    @Nullable LocalDate to,
    @Nullable String tag,
    @Nullable String prefix) {
  /** By views, likes, a kind, a choice or a counter, for all time. */
  public static Ranking of(String measure) {
    return new Ranking(measure, null, null, null, null, null);
  }

  /** Over all, today, 24h, 7d or 30d. */
  public Ranking over(String named) {
    return new Ranking(by, named, null, null, tag, prefix);
  }

  /** Both days included. */
  public Ranking over(LocalDate first, LocalDate last) {
    return new Ranking(by, null, first, last, tag, prefix);
  }

  public Ranking withTag(String only) {
    return new Ranking(by, period, from, to, only, prefix);
  }

  public Ranking withPrefix(String only) {
    return new Ranking(by, period, from, to, tag, only);
  }
}
