package dev.tally.command;

import dev.tally.async.Sequence;
import dev.tally.config.Reach;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.UserMerge;
import dev.tally.counter.append.Write;
import dev.tally.counter.live.Effect;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.List;

/** The commands that change counts. */
public sealed interface WriteCommand<R> extends Command<R> {
  /** One event, answered with its content's counts. */
  record Count(Space space, Event event) implements WriteCommand<SpaceCounter.Counted> {
    @Override
    public Future<SpaceCounter.Counted> run(Target target) {
      return target.of(space).count(event);
    }
  }

  /**
   * Its answer needs the count, and a refusal after it has landed would invite a second one. So the
   * row is read first, and is then in the cache.
   */
  record Add(Space space, Event.Add add) implements WriteCommand<SpaceCounter.Counted> {
    @Override
    public Future<SpaceCounter.Counted> run(Target target) {
      SpaceCounter counter = target.of(space);
      return counter.load(Subject.content(add.content())).compose(loaded -> counter.count(add));
    }
  }

  record Apply(Space space, Write write) implements WriteCommand<List<Effect>> {
    @Override
    public Future<List<Effect>> run(Target target) {
      return target.of(space).write(write);
    }
  }

  record MergeUser(Space space, String user, String into) implements WriteCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return new UserMerge(target.of(space), user, into).run();
    }
  }

  record Flush(Reach spaces) implements WriteCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.counters().flush(spaces);
    }
  }

  /** In those of the spaces that the store knows, with or without rules. */
  record Erase(Reach spaces, String user) implements WriteCommand<Void> {
    private static final int SPACES_AT_ONCE = 8;

    @Override
    public Future<Void> run(Target target) {
      Write erase = Write.of(new Job.Erase(user));
      return target
          .catalog()
          .names(spaces)
          .compose(
              names ->
                  Sequence.inGroups(
                      names,
                      SPACES_AT_ONCE,
                      name -> target.stored(name).compose(counter -> counter.write(erase))))
          .compose(erased -> target.catalog().swept())
          .compose(swept -> target.counters().store().scrub());
    }
  }
}
