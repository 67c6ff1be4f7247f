package dev.tally.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import dev.tally.model.Choice;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.model.Trending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads what a space counts besides views: its kinds, choices and counters, and their trending. */
final class MeasureSettings {
  private static final int MAX_KINDS = 32;
  private static final int MAX_COUNTERS = 32;
  private static final int MAX_NAME_BYTES = 64;
  private static final int MAX_WEIGHT = 1000;
  private static final int MAX_TRENDING_WEIGHT = 1_000_000;

  private final Section section;
  private final Set<String> names = new HashSet<>();
  private final List<String> kinds = new ArrayList<>();
  private final List<Choice> choices = new ArrayList<>();
  private final List<String> counters;

  MeasureSettings(Section section) {
    this.section = section;
    List<String> plain = section.list("kinds", MeasureSettings::name);
    if (Set.copyOf(plain).size() < plain.size()) {
      throw tooManyKinds();
    }
    names.addAll(plain);
    kinds.addAll(plain);
    Section declared = section.section("choices");
    for (String name : declared.keys()) {
      Choice choice = new Choice(claim(declared.name(name), name), weights(declared, name));
      choices.add(choice);
      kinds.addAll(choice.kinds());
    }
    // Only a space with choices can do without plain kinds, by an empty list.
    if (plain.isEmpty()
        && !(section.has("kinds") && !choices.isEmpty())
        && names.add(Measure.LIKES.name())) {
      kinds.add(0, Measure.LIKES.name());
    }
    counters =
        section.list("counters", text -> text).stream()
            .map(name -> claim(section.name("counters"), name))
            .toList();
    if (kinds.size() > MAX_KINDS) {
      throw tooManyKinds();
    } else if (counters.size() > MAX_COUNTERS) {
      throw new IllegalArgumentException(
          section.name("counters") + " must be at most " + MAX_COUNTERS + " names");
    }
  }

  private IllegalArgumentException tooManyKinds() {
    return new IllegalArgumentException(
        section.name("kinds")
            + " must be at most "
            + MAX_KINDS
            + " different names, with those of its choices");
  }

  List<String> kinds() {
    return List.copyOf(kinds);
  }

  List<Choice> choices() {
    return List.copyOf(choices);
  }

  List<String> counters() {
    return counters;
  }

  private ImmutableMap<String, Integer> weights(Section declared, String choice) {
    ImmutableMap.Builder<String, Integer> weights = ImmutableMap.builder();
    String path = declared.name(choice);
    if (declared.isMapping(choice)) {
      Section weighed = declared.section(choice);
      weighed
          .keys()
          .forEach(
              kind ->
                  weights.put(
                      claim(path, kind),
                      weighed.get(
                          kind, "", text -> Section.number(text, -MAX_WEIGHT, MAX_WEIGHT))));
    } else {
      declared.list(choice, text -> text).forEach(kind -> weights.put(claim(path, kind), 1));
    }
    ImmutableMap<String, Integer> all = weights.buildOrThrow();
    if (all.isEmpty()) {
      throw new IllegalArgumentException(
          path + " must name its kinds, as [love, sad] or {up: 1, down: -1}");
    }
    return all;
  }

  /** Rankings and pages take any of these by its name alone. */
  private String claim(String path, String name) {
    if (!names.add(Section.parse(path, name, MeasureSettings::name))) {
      throw new IllegalArgumentException(
          path
              + " names \""
              + name
              + "\" again; each kind, choice and counter is declared once, with a name of its own");
    }
    return name;
  }

  Trending trending() {
    Section trending = section.section("trending");
    Section declared = trending.section("weights");
    Map<Measure, Double> weights = new LinkedHashMap<>();
    declared
        .keys()
        .forEach(
            name ->
                weights.put(
                    weighed(declared.name(name), name),
                    declared.get(name, "", MeasureSettings::trendingWeight)));
    Duration halfLife =
        trending.has("halfLife")
            ? trending.get("halfLife", "", MeasureSettings::halfLife)
            : Trending.DEFAULT.halfLife();
    trending.refuseUnknownKeys();
    return new Trending(
        halfLife, weights.isEmpty() ? Trending.DEFAULT.weights() : ImmutableMap.copyOf(weights));
  }

  private Measure weighed(String path, String name) {
    if (kinds.contains(name)) {
      return Measure.ofKind(name);
    } else if (counters.contains(name)) {
      return Measure.ofCounter(name);
    }
    return Measure.column(name)
        .filter(measure -> !measure.equals(Measure.VISITORS))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    path + " must be views, likes, or one of the space's kinds or counters"));
  }

  private static double trendingWeight(String text) {
    Double weight = Doubles.tryParse(text);
    if (weight == null || !(weight >= 0 && weight <= MAX_TRENDING_WEIGHT)) {
      throw Section.mustBe("a number from 0 to " + MAX_TRENDING_WEIGHT, text);
    }
    return weight;
  }

  private static Duration halfLife(String text) {
    return Section.duration(text)
        .filter(
            halfLife -> halfLife.toMinutes() >= 1 && halfLife.compareTo(Duration.ofDays(365)) <= 0)
        .orElseThrow(() -> Section.mustBe("a duration from 1m to 365d, such as 6h", text));
  }

  private static String name(String text) {
    if (Measure.column(text).isPresent()) {
      throw new IllegalArgumentException(
          "must not hold \"" + text + "\", which is a reserved name");
    }
    try {
      return Ids.text("each", text, MAX_NAME_BYTES);
    } catch (Problem problem) {
      throw new IllegalArgumentException(problem.detail(), problem);
    }
  }
}
