package dev.tally.config;

import dev.tally.model.Cooldown;
import dev.tally.model.Space;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A space's rules, what it opens to browsers, and who hears of its likes.
 *
 * @param declared whether the settings file has it, so that no request can change it
 */
public record SpaceSettings(
    Space space, Site site, List<WebhookSettings> webhooks, boolean declared) {
  public static final String NAME_RULE =
      "must be 1 to 64 letters, digits, dots, dashes or underscores, and begin with a letter or a digit";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");
  private static final Pattern PARAM = Pattern.compile("[^\\s?#%&=,*]{1,64}");
  private static final int MAX_PARAMS = 32;

  private enum IdRule {
    EXACT,
    URL
  }

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  static String name(String text) {
    if (!isName(text)) {
      throw new IllegalArgumentException(NAME_RULE);
    }
    return text;
  }

  public SpaceSettings inStore(long generation, List<WebhookSettings> asStored) {
    return new SpaceSettings(space.inGeneration(generation), site, asStored, declared);
  }

  static SpaceSettings read(
      String name, Section section, boolean declared, Cooldown cooldown, ZoneId timezone) {
    Section.parse(
        (declared ? "spaces." + name + ": " : "") + "a space's name", name, SpaceSettings::name);
    MeasureSettings measures = new MeasureSettings(section);
    boolean urlIds =
        section.get("ids", "exact", text -> Section.choice(IdRule.class, text)) == IdRule.URL;
    Space space =
        new Space(
            name,
            0,
            section.has("cooldown")
                ? section.get("cooldown", "", SpaceSettings::cooldown)
                : cooldown,
            section.has("timezone")
                ? section.get("timezone", "", SpaceSettings::timezone)
                : timezone,
            measures.kinds(),
            urlIds,
            section.has("params") ? params(section, urlIds) : null,
            measures.choices(),
            measures.counters(),
            measures.trending());
    SpaceSettings settings =
        new SpaceSettings(space, Site.read(section), WebhookSettings.readAll(section), declared);
    section.refuseUnknownKeys();
    return settings;
  }

  public static Cooldown cooldown(String text) {
    if (text.equals("once")) {
      return new Cooldown.Once();
    }
    return Section.duration(text)
        .filter(duration -> duration.compareTo(Duration.ofHours(24)) <= 0)
        .map(Cooldown.After::new)
        .orElseThrow(() -> Section.mustBe("0, once, or a duration up to 24h such as 30m", text));
  }

  static ZoneId timezone(String text) {
    if (text.equals("UTC")) {
      return ZoneId.ofOffset("UTC", ZoneOffset.UTC);
    } else if (!ZoneId.getAvailableZoneIds().contains(text)) {
      throw Section.mustBe("an IANA zone such as Asia/Seoul", text);
    }
    return ZoneId.of(text);
  }

  private static List<String> params(Section section, boolean urlIds) {
    List<String> params = section.list("params", SpaceSettings::param);
    if (!urlIds) {
      throw new IllegalArgumentException(section.name("params") + " needs ids: url");
    } else if (params.size() > MAX_PARAMS) {
      throw new IllegalArgumentException(
          section.name("params") + " must be at most " + MAX_PARAMS + " names");
    }
    return params;
  }

  private static String param(String text) {
    if (!PARAM.matcher(text).matches()) {
      throw Section.mustBe("a list of parameters' whole names, such as [p, t]", text);
    }
    return text;
  }
}
