package dev.tally.api;

import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A list whose invalid items get an error each, while the rest apply. */
final class Batch<T> {
  private final List<T> valid;

  /** By the item's index; null for a valid one. */
  private final Answer.@Nullable Result[] errors;

  Batch(Input input, String name, Function<Input, T> reader) {
    List<?> items = input.fields().list(name);
    valid = new ArrayList<>(items.size());
    errors = new Answer.Result[items.size()];
    for (int i = 0; i < errors.length; i++) {
      try {
        Fields item = Fields.object("each item", items.get(i));

        valid.add(reader.apply(input.within(item)));
      } catch (Problem problem) {
        errors[i] = new Answer.Result(null, null, null, null, problem.detail());
      }
    }
  }

  List<T> valid() {
    return valid;
  }

  /** Puts the results of the valid items, given by their index, back among the errors. */
  List<Answer.Result> results(IntFunction<Answer.Result> ofValid) {
    List<Answer.Result> results = new ArrayList<>(errors.length);
    int next = 0;
    for (Answer.Result error : errors) {
      results.add(error != null ? error : ofValid.apply(next++));
    }
    return results;
  }
}
