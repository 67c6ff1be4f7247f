package dev.tally.imports.input;

import dev.tally.model.Choice;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.text.PageIds;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a space that bear on how a file is read.
 *
 * @param cooldown zero if no time passes between two views that count, or only one ever does
 * @param kinds the plain ones, and then those of the choices
 */
public record SpaceRules(
    ZoneId zone,
    Duration cooldown,
    List<String> kinds,
    List<Choice> choices,
    List<String> counters,
    boolean urlIds,
    @Nullable List<String> params) {

  /** A space with nothing declared. */
  public static SpaceRules plain(ZoneId zone) {
    return new SpaceRules(zone, Duration.ZERO, List.of("like"), List.of(), List.of(), false, null);
  }

  /** The id that the service makes of a content. One that it would refuse stays as it is. */
  public String idOf(String content) {
    try {
      return urlIds ? PageIds.normalise(content, params) : content;
    } catch (Problem refusal) {
      return content;
    }
  }

  public boolean beginsDay(long at) {
    return Space.dayOf(at, zone) != Space.dayOf(at - 1, zone);
  }

  /** Whether a user can vote against a content, so that "no" need not be an unlike. */
  public boolean hasVotes() {
    return choices.stream().anyMatch(choice -> choice.weights().containsValue(-1));
  }

  /** The name of the choice that a kind is of, or else the kind. */
  public String choiceOf(String kind) {
    for (Choice choice : choices) {
      if (choice.weights().containsKey(kind)) {
        return choice.name();
      }
    }
    return kind;
  }

  public @Nullable Choice choice(@Nullable String name) {
    return choices.stream().filter(choice -> choice.name().equals(name)).findFirst().orElse(null);
  }
}
