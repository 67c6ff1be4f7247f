package dev.tally.admin;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;

/** One line of a backup: a start, then each space followed by its rows, then an end. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "backup", value = Line.Start.class),
  @JsonSubTypes.Type(name = "space", value = Line.Space.class),
  @JsonSubTypes.Type(name = "content", value = Line.Content.class),
  @JsonSubTypes.Type(name = "day", value = Line.Day.class),
  @JsonSubTypes.Type(name = "like", value = Line.Like.class),
  @JsonSubTypes.Type(name = "unlike", value = Line.Unlike.class),
  @JsonSubTypes.Type(name = "import", value = Line.Import.class),
  @JsonSubTypes.Type(name = "end", value = Line.End.class)
})
sealed interface Line {
  /** The version of these lines, which is not the store's. */
  int FORMAT = 1;

  String URL_IDS = "url", EXACT_IDS = "exact";

  record Start(int format) implements Line {}

  record Space(String name, String ids, String secret, long upTo) implements Line {}

  /**
   * @param id empty for the space's own counts
   */
  record Content(String id, Map<String, Long> counts, Map<String, Long> baseline, List<String> tags)
      implements Line {}

  record Day(String id, String date, Map<String, Long> counts, Map<String, Long> baseline)
      implements Line {}

  record Like(String content, String user, String kind, long since, long arrival, long wishedAt)
      implements Line {}

  record Unlike(String pair, long wishedAt) implements Line {}

  record Import(String name, long lines, String digest) implements Line {}

  /**
   * @param sha256 of every byte before this line
   */
  record End(int spaces, long rows, String sha256) implements Line {}
}
