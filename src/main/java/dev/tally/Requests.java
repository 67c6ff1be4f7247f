package dev.tally;

import dev.tally.api.Answer;
import dev.tally.api.Fields;
import dev.tally.model.Measure;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells the client's arguments as the fields that every transport validates. */
final class Requests {
  private Requests() {}

  static Fields content(String id) {
    return new Fields().add("content", id);
  }

  /** The time goes as text, since a small number would be read as seconds. */
  private static Fields event(TallyEvent event) {
    return content(event.content()).add("at", text(event.at())).add("key", event.key());
  }

  static Fields view(TallyEvent.View view) {
    return event(view).add("user", view.user()).add("ip", view.ip()).add("agent", view.agent());
  }

  static Fields like(TallyEvent.Like like) {
    return event(like).add("user", like.user()).add("kind", like.kind());
  }

  static Fields add(TallyEvent.Add add, String counterField) {
    return event(add).add(counterField, add.counter()).add("by", add.by());
  }

  static Fields describe(TallyEvent.Describe describe) {
    return event(describe)
        .add("title", describe.title())
        .add("tags", describe.tags())
        .add("hidden", describe.hidden());
  }

  static List<Fields> events(List<? extends TallyEvent> events) {
    return events.stream()
        .map(
            event ->
                event
                    .match(
                        Requests::view,
                        Requests::like,
                        add -> add(add, "counter"),
                        Requests::describe)
                    .add("type", event.type()))
        .toList();
  }

  /** The caller may change its list while another thread reads this one. */
  static List<String> texts(List<String> texts) {
    return new ArrayList<>(texts);
  }

  static Fields page(int limit, @Nullable String cursor) {
    return new Fields().add("limit", limit).add("cursor", cursor);
  }

  static Fields dates(@Nullable LocalDate from, @Nullable LocalDate to) {
    return new Fields().add("from", text(from)).add("to", text(to));
  }

  static Fields ranking(Ranking ranking) {
    return dates(ranking.from(), ranking.to())
        .add("by", ranking.by())
        .add("period", ranking.period())
        .add("tag", ranking.tag())
        .add("prefix", ranking.prefix());
  }

  static Fields baseline(Baseline baseline) {
    Fields fields = new Fields().add("date", text(baseline.date())).add("total", baseline.total());
    Fields kinds = new Fields();
    baseline
        .counts()
        .forEach(
            (name, count) -> (Measure.column(name).isPresent() ? fields : kinds).add(name, count));
    Fields counters = new Fields();
    baseline.counters().forEach(counters::add);
    return fields.add("kinds", kinds).add("counters", counters);
  }

  static List<Fields> baselines(Map<String, Baseline> byContent) {
    return byContent.entrySet().stream()
        .map(each -> baseline(each.getValue()).add("content", each.getKey()))
        .toList();
  }

  static Fields batch(String name, long from, Answer.Progress reached) {
    return new Fields()
        .add("name", name)
        .add("from", from)
        .add("lines", reached.lines())
        .add("digest", reached.digest());
  }

  private static @Nullable String text(@Nullable Object time) {
    return Objects.toString(time, null);
  }
}
