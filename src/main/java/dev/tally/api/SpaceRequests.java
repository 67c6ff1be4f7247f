package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.tally.command.SpaceCommand;
import dev.tally.config.Site;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Choice;
import dev.tally.model.Cooldown;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.model.Trending;
import dev.tally.spaces.RuleChange;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Lists, makes, changes and deletes spaces. */
public final class SpaceRequests {
  /** The field that {@code If-None-Match: *} stands for. */
  public static final String ONLY_IF_NEW = "onlyIfNew";

  /** An answer can be sent back as a body, so what only an answer has is passed over. */
  private static final Set<String> NOT_RULES =
      Set.of(
          "space",
          "name",
          ONLY_IF_NEW,
          "declared",
          "hasJwtSecret",
          "activeWebhooks",
          "pausedWebhooks");

  static final String FIELDS =
      "cooldown timezone kinds choices counters trending ids params origins jwtSecret anonymousLikes badgeCounts publicRankings limits webhooks "
          + String.join(" ", Sets.difference(NOT_RULES, Set.of("space")));

  private SpaceRequests() {}

  static Future<Answer.Spaces> list(Input input) {
    return succeededFuture(
        new Answer.Spaces(
            input.api().spaces().all().stream()
                .filter(each -> input.reach().has(each.space().name()))
                .map(SpaceRequests::rules)
                .toList()));
  }

  static Future<Answer.Rules> put(Input input) {
    String name = name(input);
    JsonObject rules = Json.object(input.fields());
    if (rules.containsKey(RuleChange.WEBHOOKS)) {
      input.reach().requireAll("set webhooks");
    }
    NOT_RULES.forEach(rules::remove);
    return input
        .send(
            new SpaceCommand.Put(
                new RuleChange(
                    name,
                    rules.encode(),
                    input.fields().flag(ONLY_IF_NEW)
                        ? RuleChange.Intent.CREATE
                        : RuleChange.Intent.REPLACE)))
        .map(SpaceRequests::rules);
  }

  static Future<Answer.Done> delete(Input input) {
    return input.send(new SpaceCommand.Delete(name(input))).map(new Answer.Done());
  }

  private static String name(Input input) {
    String name = input.reach().require(input.fields().requiredText("name"));
    if (!input.spaces().has(name)) {
      throw Problem.invalid("space must be left out, or be the same as name");
    } else if (!SpaceSettings.isName(name)) {
      throw Problem.invalid("name " + SpaceSettings.NAME_RULE);
    }
    return name;
  }

  private static Answer.Rules rules(SpaceSettings settings) {
    Space space = settings.space();
    Site site = settings.site();
    int webhooks = settings.webhooks().size();
    boolean paused = settings.webhooks().stream().anyMatch(WebhookSettings::paused);
    return new Answer.Rules(
        space.name(),
        space.cooldown() instanceof Cooldown.After after ? spell(after.duration()) : "once",
        space.timezone().getId(),
        space.plainKinds(),
        Answers.byName(space.choices(), Choice::name, Choice::weights),
        space.counters().isEmpty() ? null : space.counters(),
        space.trending().equals(Trending.DEFAULT) ? null : trend(space.trending()),
        space.urlIds() ? "url" : "exact",
        space.params(),
        site.origins(),
        site.anonymousLikes() ? null : Boolean.FALSE,
        Answers.onlyTrue(site.badgeCounts()),
        Answers.onlyTrue(site.publicRankings()),
        site.limits().equals(Site.Limits.DEFAULT) ? null : site.limits(),
        Answers.onlyTrue(settings.declared()),
        Answers.onlyTrue(!site.jwtSecret().isEmpty()),
        webhooks == 0 || paused ? null : webhooks,
        paused ? webhooks : null);
  }

  private static Answer.Trend trend(Trending trending) {
    return new Answer.Trend(
        spell(trending.halfLife()),
        trending.weights().entrySet().stream()
            .collect(
                ImmutableMap.toImmutableMap(
                    each -> each.getKey().toString(), Map.Entry::getValue)));
  }

  /** As the settings would have it. */
  private static String spell(Duration duration) {
    if (duration.toMillisPart() != 0) {
      return duration.toMillis() + "ms";
    }
    return duration.isZero()
        ? "0"
        : duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
