package dev.tally.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The spaces that a node serves now. The counter verticle writes it, and any thread reads it. */
public final class SpaceDirectory {
  private final List<Supplier<Future<?>>> followers = new CopyOnWriteArrayList<>();
  private volatile ImmutableMap<String, SpaceSettings> byName = ImmutableMap.of();
  private volatile ImmutableSet<String> origins = ImmutableSet.of();

  /** The space of that name, or with none the default one. */
  public SpaceSettings get(@Nullable String name, Reach reach) {
    String wanted = reach.require(name);
    SpaceSettings space = byName.get(wanted);
    if (space == null) {
      throw Space.unknown(wanted);
    }
    return space;
  }

  public List<SpaceSettings> all() {
    return byName.values().asList();
  }

  /** False once it is deleted, or has other rules. */
  public boolean serves(Space space) {
    SpaceSettings now = byName.get(space.name());
    return now != null && now.space().equals(space);
  }

  public boolean isListedAnywhere(String origin) {
    return origins.contains(origin);
  }

  /** A change is answered only once its followers are done. */
  public void follow(Supplier<Future<?>> follower) {
    followers.add(follower);
  }

  public Future<?> publish(List<SpaceSettings> spaces) {
    origins =
        spaces.stream()
            .flatMap(each -> each.site().origins().stream())
            .collect(ImmutableSet.toImmutableSet());
    byName = Maps.uniqueIndex(spaces, each -> each.space().name());
    return Future.join(followers.stream().map(Supplier::get).toList());
  }
}
