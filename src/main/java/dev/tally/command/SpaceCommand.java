package dev.tally.command;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.config.Reach;
import dev.tally.config.SpaceSettings;
import dev.tally.spaces.RuleChange;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** The commands about the spaces themselves. */
public sealed interface SpaceCommand<R> extends Command<R> {
  /** Those that the store knows, with or without rules. */
  record Names(Reach reach) implements SpaceCommand<List<String>> {
    @Override
    public Future<List<String>> run(Target target) {
      return target.catalog().names(reach);
    }
  }

  record Put(RuleChange change) implements SpaceCommand<SpaceSettings> {
    @Override
    public Future<SpaceSettings> run(Target target) {
      return target.catalog().put(change);
    }
  }

  record Delete(String name) implements SpaceCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.catalog().delete(name);
    }
  }

  /** For a backup, with those of their secrets that its caller could have set. */
  record StoredRules(String name, Reach caller) implements SpaceCommand<Optional<String>> {
    @Override
    public Future<Optional<String>> run(Target target) {
      return succeededFuture(
          target.catalog().rulesOf(name).map(rules -> RuleChange.within(caller, rules)));
    }
  }
}
