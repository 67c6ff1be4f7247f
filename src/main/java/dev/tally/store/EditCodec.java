package dev.tally.store;

import dev.tally.model.Edit;
import dev.tally.model.Job;

/** Edits as bytes, and back. */
public record EditCodec(Encoder out) implements Edit.Visitor<Encoder>, Job.Cases<Encoder> {
  public static Encoder write(Edit edit, Encoder out) {
    return edit.accept(new EditCodec(out));
  }

  public static Edit read(Decoder in) {
    return switch (in.tag()) {
      case 't' ->
          new Edit.Describe(
              in.text(),
              in.optional(() -> in.list(in::text)),
              in.optional(in::text),
              in.optional(in::flag));
      case 'b' -> new Edit.Baseline(in.countKey(), in.map(in::measure), in.flag());
      case 'p' -> new Edit.Progress(in.text(), in.number(), in.text());
      case 'j' -> readJob(in);
      default -> throw in.unknownTag();
    };
  }

  static Job readJob(Decoder in) {
    return switch (in.tag()) {
      case 'm' -> new Job.Merge(in.text(), in.text());
      case 'd' -> new Job.Delete(in.text());
      case 'e' -> new Job.Erase(in.text());
      case 'u' -> new Job.MergeUser(in.text(), in.text());
      case 'b' -> new Job.Rebuild(in.parts(), in.flag(), in.optional(in::countKey));
      case 'r' ->
          new Job.Repair(
              Job.Repair.Stage.valueOf(in.text()),
              in.optional(in::countKey),
              in.number(),
              in.count());
      default -> throw in.unknownTag();
    };
  }

  @Override
  public Encoder describe(Edit.Describe describe) {
    return out.tag('t')
        .text(describe.content())
        .optional(describe.tags(), tags -> out.list(tags, out::text))
        .optional(describe.title(), out::text)
        .optional(describe.hidden(), out::flag);
  }

  @Override
  public Encoder baseline(Edit.Baseline baseline) {
    return out.tag('b')
        .countKey(baseline.row())
        .map(baseline.counts(), out::measure)
        .flag(baseline.total());
  }

  @Override
  public Encoder progress(Edit.Progress progress) {
    return out.tag('p').text(progress.name()).number(progress.lines()).text(progress.digest());
  }

  @Override
  public Encoder job(Job job) {
    out.tag('j');
    return job.match(this);
  }

  @Override
  public Encoder merge(Job.Merge merge) {
    return out.tag('m').text(merge.content()).text(merge.into());
  }

  @Override
  public Encoder delete(Job.Delete delete) {
    return out.tag('d').text(delete.content());
  }

  @Override
  public Encoder erase(Job.Erase erase) {
    return out.tag('e').text(erase.user());
  }

  @Override
  public Encoder mergeUser(Job.MergeUser merge) {
    return out.tag('u').text(merge.user()).text(merge.into());
  }

  @Override
  public Encoder rebuild(Job.Rebuild rebuild) {
    return out.tag('b')
        .parts(rebuild.parts())
        .flag(rebuild.inDays())
        .optional(rebuild.after(), out::countKey);
  }

  @Override
  public Encoder repair(Job.Repair repair) {
    return out.tag('r')
        .text(repair.stage().name())
        .optional(repair.after(), out::countKey)
        .number(repair.rows())
        .number(repair.lastDay());
  }
}
