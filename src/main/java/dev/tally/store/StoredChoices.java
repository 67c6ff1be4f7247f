package dev.tally.store;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.tally.model.Choice;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a space's likes are keyed and scored. The kinds of a choice share a row, and so the key that
 * goes into its pair's hash. A kind that is in none of these is its own key.
 */
public record StoredChoices(List<Keyed> all) {
  public static final StoredChoices NONE = new StoredChoices(List.of());

  /** The name of what has no score: a plain kind, or a choice that is no longer declared. */
  private static final String UNSCORED = "";

  private static final String WAY_ROUND =
      "; declare kinds with new names, and fill them with import likes";

  public record Keyed(String key, Choice choice) {
    boolean isScored() {
      return !choice.name().equals(UNSCORED);
    }
  }

  public String keyOf(String kind) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).choice().weights().containsKey(kind)) {
        return all.get(i).key();
      }
    }
    return kind;
  }

  /** Each once. */
  public List<String> keysOf(List<String> kinds) {
    return all.isEmpty() ? kinds : kinds.stream().map(this::keyOf).distinct().toList();
  }

  public Set<Choice> scored() {
    return all.stream().filter(Keyed::isScored).map(Keyed::choice).collect(Collectors.toSet());
  }

  /** The counts with their scores, and nothing else that is derived. */
  public Counts withScores(Counts counts) {
    Counts scored = counts.counted();
    for (Keyed keyed : all) {
      scored =
          keyed.isScored()
              ? scored.plus(Counts.of(keyed.choice().measure(), keyed.choice().score(counts)))
              : scored;
    }
    return scored;
  }

  /**
   * As they are under these rules. Every kind that holds data keeps its key.
   *
   * @param totals the space's
   * @throws Problem if rows would have to be joined, split or weighed anew
   */
  public StoredChoices under(Space space, Counts totals) {
    Predicate<String> holdsData = kind -> totals.get(Measure.ofKind(kind)) != 0;
    List<Choice> declared = declared(space);
    List<Keyed> next = new ArrayList<>();
    List<Choice> empty = new ArrayList<>();
    for (Choice choice : declared) {
      List<String> filled = choice.kinds().stream().filter(holdsData).toList();
      if (filled.stream().map(this::keyOf).distinct().count() > 1) {
        throw refusal(
            space,
            choice.name()
                + " cannot join "
                + String.join(" and ", filled)
                + ", which hold data apart");
      } else if (filled.isEmpty()) {
        empty.add(choice);
      } else {
        next.add(new Keyed(keyOf(filled.get(0)), choice));
      }
    }
    for (Keyed stored : all) {
      if (stored.choice().kinds().stream().anyMatch(holdsData)) {
        List<Choice> heirs =
            declared.stream()
                .filter(choice -> !Collections.disjoint(choice.kinds(), stored.choice().kinds()))
                .toList();
        if (heirs.isEmpty()) {
          next.add(new Keyed(stored.key(), new Choice(UNSCORED, stored.choice().weights())));
        } else {
          requireWhole(space, stored, heirs, holdsData);
        }
      }
    }
    // An undeclared kind may hold data under its own name.
    Predicate<String> isFree =
        key ->
            next.stream().noneMatch(keyed -> keyed.key().equals(key))
                && !(holdsData.test(key) && keyOf(key).equals(key));
    for (Choice choice : empty) {
      Stream<String> known =
          choice.name().equals(UNSCORED)
              ? choice.kinds().stream()
              : choice.kinds().stream().sorted().map(this::keyOf);
      Stream<String> fresh =
          IntStream.iterate(1, number -> number + 1).mapToObj(number -> "\t" + number);
      next.add(
          new Keyed(Stream.concat(known, fresh).filter(isFree).findFirst().orElseThrow(), choice));
    }
    return new StoredChoices(
        next.stream()
            .filter(
                keyed -> keyed.isScored() || !keyed.choice().kinds().equals(Set.of(keyed.key())))
            .sorted(Comparator.comparing(Keyed::key))
            .toList());
  }

  /** Its choices, and each plain kind as a choice of one. */
  private static List<Choice> declared(Space space) {
    Stream<Choice> plain =
        space.plainKinds().stream().map(kind -> new Choice(UNSCORED, ImmutableMap.of(kind, 1)));
    return Stream.concat(plain, space.choices().stream()).toList();
  }

  private static void requireWhole(
      Space space, Keyed stored, List<Choice> heirs, Predicate<String> holdsData) {
    Choice before = stored.choice();
    Choice heir = heirs.get(0);
    String kinds = String.join(", ", before.kinds());
    if (heirs.size() > 1
        || !before.kinds().stream().filter(holdsData).allMatch(heir.kinds()::contains)) {
      throw refusal(space, kinds + " must stay in one choice, since it holds data");
    } else if (stored.isScored()
        && !heir.name().equals(UNSCORED)
        && !Maps.difference(before.weights(), heir.weights()).entriesDiffering().isEmpty()) {
      throw refusal(
          space,
          "the weights must stay " + before.weights() + ", since " + before.name() + " holds data");
    }
  }

  private static Problem refusal(Space space, String why) {
    return new Problem(409, "spaces." + space.name() + ".choices: " + why + WAY_ROUND);
  }

  Encoder writeTo(Encoder out) {
    return out.list(
        all,
        keyed ->
            out.text(keyed.key())
                .text(keyed.choice().name())
                .list(
                    keyed.choice().weights().entrySet().asList(),
                    kind -> out.text(kind.getKey()).number(kind.getValue())));
  }

  static StoredChoices read(Decoder in) {
    return new StoredChoices(
        in.list(
            () ->
                new Keyed(
                    in.text(),
                    new Choice(
                        in.text(),
                        ImmutableMap.copyOf(in.list(() -> Map.entry(in.text(), in.count())))))));
  }
}
