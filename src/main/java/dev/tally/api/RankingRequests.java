package dev.tally.api;

import com.google.common.base.Strings;
import dev.tally.command.ReadCommand;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.query.Basis;
import dev.tally.query.Rankings;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Rankings, trending and search. */
final class RankingRequests {
  private static final int MAX_SEARCH_BYTES = 512;
  private static final MathContext SCORE_DIGITS = new MathContext(6);

  /** The places from one up to another. */
  private record Places(int offset, int end) {
    static Places of(Input input) {
      int offset = (int) input.fields().number("offset", 0, 0, Rankings.PLACES);
      return new Places(offset, Math.min(Rankings.PLACES, offset + input.limit()));
    }

    <T> List<T> of(List<Rankings.Placed> all, Function<Rankings.Placed, T> item) {
      return all.stream().skip(offset).map(item).toList();
    }
  }

  private RankingRequests() {}

  static Future<Answer.Top> top(Input input) {
    Rankings.Query query = new Rankings.Query(basis(input), input.tag(), prefix(input));
    return rank(
            input,
            query,
            placed ->
                new Answer.Ranked(placed.id(), placed.value(), Strings.emptyToNull(placed.title())))
        .map(Answer.Top::new);
  }

  static Future<Answer.Tags> tags(Input input) {
    String prefix = input.fields().text("prefix");
    boolean bySize =
        Measure.CONTENTS.name().equals(input.fields().text("by"))
            && !input.space().declares(Measure.CONTENTS.name());
    Rankings.Query query =
        new Rankings.Query(
            new Basis.OfTags(bySize ? Measure.CONTENTS : measure(input)),
            null,
            prefix == null ? "" : Input.tag("prefix", prefix));
    return rank(input, query, placed -> new Answer.RankedTag(placed.id(), placed.value()))
        .map(Answer.Tags::new);
  }

  private static <T> Future<List<T>> rank(
      Input input, Rankings.Query query, Function<Rankings.Placed, T> item) {
    Places places = Places.of(input);
    return input
        .send(new ReadCommand.Top(input.space(), query, places.end(), input.stranger()))
        .map(all -> places.of(all, item));
  }

  static Future<Answer.Hottest> trending(Input input) {
    Places places = Places.of(input);
    return input
        .send(
            new ReadCommand.Hottest(
                input.space(), input.tag(), prefix(input), places.end(), input.stranger()))
        .map(
            heats ->
                new Answer.Hottest(
                    places.of(
                        heats.places(),
                        placed ->
                            new Answer.Hot(
                                placed.id(),
                                BigDecimal.valueOf(
                                        Math.min(
                                            Double.MAX_VALUE / 2,
                                            heats.rules().score(placed.value(), input.now())))
                                    .round(SCORE_DIGITS)
                                    .doubleValue(),
                                Strings.emptyToNull(placed.title())))));
  }

  static Future<Answer.Found> search(Input input) {
    String text = Ids.text("q", input.fields().requiredText("q"), MAX_SEARCH_BYTES);
    return input
        .send(new ReadCommand.Search(input.space(), text, input.limit()))
        .map(
            found ->
                new Answer.Found(
                    found.contents().stream()
                        .map(content -> Answers.content(input.space(), content, false))
                        .toList(),
                    Answers.onlyTrue(found.partial())));
  }

  private static Measure measure(Input input) {
    String by = input.fields().text("by");
    Measure measure =
        by == null ? Measure.LIKES : input.space().measure("by, unless it is views or likes,", by);
    if (measure.equals(Measure.VISITORS)) {
      throw Problem.invalid(
          "by must be views, likes, a kind, a choice or a counter; visitors are not ranked");
    }
    return measure;
  }

  private static Basis basis(Input input) {
    Measure measure = measure(input);
    String period = input.fields().text("period");
    if (input.fields().has("from") || input.fields().has("to")) {
      if (period != null) {
        throw Problem.invalid("period must not be given together with from or to");
      }
      return new Basis.Counted(measure, Series.dates(input));
    }
    int today = input.today();
    return switch (Objects.requireNonNullElse(period, "all")) {
      case "all" -> new Basis.Counted(measure, Indexes.Span.ALL_TIME);
      case "today" -> new Basis.Counted(measure, Indexes.Span.days(today, today));
      case "24h" -> Basis.LastHours.of(input.space(), measure, 24, input.now());
      case "7d" -> new Basis.Counted(measure, Indexes.Span.days(today - 6, today));
      case "30d" -> new Basis.Counted(measure, Indexes.Span.days(today - 29, today));
      default -> throw Problem.invalid("period must be all, today, 24h, 7d or 30d");
    };
  }

  private static String prefix(Input input) {
    String prefix = input.fields().text("prefix");
    return prefix == null ? "" : Ids.prefix(input.space(), "prefix", prefix);
  }
}
