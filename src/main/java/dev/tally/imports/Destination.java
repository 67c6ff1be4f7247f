package dev.tally.imports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The service, as an import needs it. A {@code Problem} with status 503 is worth another try. */
public interface Destination {
  /** How many items are recorded under a name, and their digest. */
  record Progress(long lines, String digest) {}

  /** What became of one item. Fields that do not apply are null. */
  record Result(
      @Nullable Boolean counted,
      @Nullable Boolean changed,
      @Nullable String reason,
      @Nullable String error) {}

  /** {@code applied} is false, and there are no results, if the name was taken. */
  record Receipt(boolean applied, @Nullable List<Result> results) {}

  Progress progress(String name);

  Receipt send(String name, byte[] json);

  void flush();
}
