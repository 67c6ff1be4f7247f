package dev.tally.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a backup: a start, then each space followed by its rows, then an end. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "backup", value = BackupLine.Start.class),
  @JsonSubTypes.Type(name = "space", value = BackupLine.Space.class),
  @JsonSubTypes.Type(name = "content", value = BackupLine.Content.class),
  @JsonSubTypes.Type(name = "day", value = BackupLine.Day.class),
  @JsonSubTypes.Type(name = "like", value = BackupLine.Like.class),
  @JsonSubTypes.Type(name = "unlike", value = BackupLine.Unlike.class),
  @JsonSubTypes.Type(name = "import", value = BackupLine.Import.class),
  @JsonSubTypes.Type(name = "tag", value = BackupLine.Tag.class),
  @JsonSubTypes.Type(name = "end", value = BackupLine.End.class)
})
sealed interface BackupLine {
  /** The version of these lines, which is not the store's. */
  int FORMAT = 2;

  String URL_IDS = "url", EXACT_IDS = "exact";

  record Start(int format) implements BackupLine {}

  /**
   * Format 1 has none of the fields that may be absent.
   *
   * @param rules as JSON text, with their secrets, if they are stored and not in a settings file
   */
  record Space(
      String name,
      String ids,
      String secret,
      long upTo,
      @JsonSetter(nulls = Nulls.SET) long carried,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<Era> eras,
      @JsonSetter(nulls = Nulls.SET) @Nullable String upgradeZone,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<Keyed> choices,
      @JsonSetter(nulls = Nulls.SET) @Nullable Trend trending,
      @JsonSetter(nulls = Nulls.SET) @Nullable String rules)
      implements BackupLine {}

  /**
   * @param key what goes into the hash of its rows' pairs
   * @param name empty unless it is scored
   */
  record Keyed(String key, String name, Map<String, Integer> weights) {}

  record Trend(long halfLifeMillis, Map<String, Double> weights) {}

  record Tag(String tag, Map<String, Long> counts) implements BackupLine {}

  record Era(String id, long firstWindow) {}

  /**
   * @param id empty for the space's own counts
   */
  record Content(
      String id,
      Map<String, Long> counts,
      Map<String, Long> baseline,
      List<String> tags,
      @JsonSetter(nulls = Nulls.SET) @Nullable String title,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hidden,
      @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
          Map<String, Map<String, Long>> hours,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(JsonInclude.Include.NON_DEFAULT) long heat)
      implements BackupLine {}

  record Day(String id, String date, Map<String, Long> counts, Map<String, Long> baseline)
      implements BackupLine {}

  /**
   * @param date the day on which it was counted, unless format 1 stored it
   */
  record Like(
      String content,
      String user,
      String kind,
      long since,
      long arrival,
      @JsonSetter(nulls = Nulls.SET) @Nullable String date,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean listed,
      long wishedAt)
      implements BackupLine {}

  record Unlike(String pair, long wishedAt) implements BackupLine {}

  record Import(String name, long lines, String digest) implements BackupLine {}

  /**
   * @param sha256 of every byte before this line
   */
  record End(int spaces, long rows, String sha256) implements BackupLine {}
}
