package dev.tally.api;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.tally.model.Problem;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An operation's parameters, from a path, a query, a JSON body or a message. A value is text, a
 * number, a boolean, a list or more fields. Every getter's refusal names the field.
 */
public final class Fields {
  private static final int MAX_OBJECT_FIELDS = 100;

  /** Names and values in turn: there are so few that a search beats a map. */
  private Object[] slots = new Object[8];

  private int size;

  /** The names that a JSON body gave a null. */
  private Set<String> nulls = Set.of();

  /** A null is the same as no value. Of several values with one name, the first is the value. */
  public Fields add(String name, @Nullable Object value) {
    if (value != null) {
      if (size == slots.length) {
        slots = Arrays.copyOf(slots, 2 * size);
      }
      slots[size++] = name;
      slots[size++] = value;
    }
    return this;
  }

  /** Adds a value from another part of the request, which must agree with any that is here. */
  public Fields merge(String name, Object value) {
    Object present = value(name);
    if (present == null) {
      return add(name, value);
    } else if (!agree(present, value)) {
      throw Problem.invalid(name + " is given twice, with different values");
    }
    return this;
  }

  public Fields merge(Fields more) {
    more.forEach(this::merge);
    more.nulls.forEach(this::addNull);
    return this;
  }

  static boolean agree(Object one, Object other) {
    return one.toString().equals(other.toString());
  }

  public void forEach(BiConsumer<String, Object> each) {
    for (int i = 0; i < size; i += 2) {
      each.accept((String) slots[i], slots[i + 1]);
    }
  }

  void addNull(String name) {
    nulls = nulls.isEmpty() ? new HashSet<>() : nulls;
    nulls.add(name);
  }

  /** For the few fields whose null means more than their absence. */
  boolean isNull(String name) {
    return nulls.contains(name);
  }

  Set<String> nulls() {
    return nulls;
  }

  public boolean has(String name) {
    return value(name) != null;
  }

  @Nullable Object value(String name) {
    int at = indexOf(name);
    return at < 0 ? null : slots[at + 1];
  }

  private int indexOf(String name) {
    for (int i = 0; i < size; i += 2) {
      if (name.equals(slots[i])) {
        return i;
      }
    }
    return -1;
  }

  /** An integer is the same text as its digits. */
  public @Nullable String text(String name) {
    Object value = value(name);
    return value == null ? null : text(name, value);
  }

  public String requiredText(String name) {
    String text = text(name);
    if (text == null) {
      throw Problem.invalid(name + " is required");
    }
    return text;
  }

  /** For a parameter that a form or a template may leave empty. */
  public @Nullable String filledText(String name) {
    String text = text(name);
    return text == null || text.isEmpty() ? null : text;
  }

  public long number(String name, long fallback, long min, long max) {
    Object value = value(name);
    if (value == null) {
      return fallback;
    }
    Long number = isText(value) ? Longs.tryParse(value.toString()) : null;
    if (number == null || number < min || number > max) {
      throw Problem.invalid(name + " must be a whole number from " + min + " to " + max);
    }
    return number;
  }

  public boolean flag(String name) {
    String value = String.valueOf(Objects.requireNonNullElse(value(name), false));
    if (!value.equals("true") && !value.equals("false")) {
      throw Problem.invalid(name + " must be true or false");
    }
    return value.equals("true");
  }

  List<?> list(String name) {
    if (!(value(name) instanceof List<?> list)) {
      throw Problem.invalid(name + (has(name) ? "" : " is required, and") + " must be a list");
    } else if (list.size() > Json.MAX_ITEMS) {
      throw Json.tooMany(name);
    }
    return list;
  }

  /** Every value of a repeated parameter, or the items of a list. */
  public List<String> texts(String name) {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < size; i += 2) {
      if (name.equals(slots[i])) {
        for (Object item : slots[i + 1] instanceof List<?> list ? list : List.of(slots[i + 1])) {
          texts.add(text(name, item));
        }
      }
    }
    return texts;
  }

  /** Takes out the empty values of these names. Any other is left for its reader to refuse. */
  public Fields dropEmpty(Predicate<String> mayBeEmpty) {
    int kept = 0;
    for (int i = 0; i < size; i += 2) {
      if (!"".equals(slots[i + 1]) || !mayBeEmpty.test((String) slots[i])) {
        slots[kept++] = slots[i];
        slots[kept++] = slots[i + 1];
      }
    }
    size = kept;
    return this;
  }

  /** A misspelt field would otherwise be counted as if it were absent. */
  public void refuseOthers(Set<String> known) {
    refuseOthers("field", known);
  }

  public void refuseOthers(String noun, Set<String> known) {
    for (int i = 0; i < size; i += 2) {
      if (!known.contains((String) slots[i])) {
        String others =
            known.isEmpty()
                ? "there are none"
                : "known are " + String.join(", ", new TreeSet<>(known));
        throw Problem.invalid(nameAt(i) + " is not a " + noun + " here; " + others);
      }
    }
  }

  /** Each name that is {@code single} costs a search, so there must be few such names. */
  public Fields refuseRepeats(Predicate<String> single) {
    for (int i = 2; i < size; i += 2) {
      String name = (String) slots[i];
      if (single.test(name) && indexOf(name) < i) {
        throw Problem.invalid(nameAt(i) + " must be given only once");
      }
    }
    return this;
  }

  private String nameAt(int slot) {
    return Ascii.truncate((String) slots[slot], 40, "...");
  }

  static Fields object(String name, @Nullable Object value) {
    if (!(value instanceof Fields fields)) {
      throw Problem.invalid(name + " must be a JSON object");
    } else if (fields.size > 2 * MAX_OBJECT_FIELDS) {
      throw Problem.invalid(name + " must have at most " + MAX_OBJECT_FIELDS + " fields");
    }
    return fields.refuseRepeats(any -> true);
  }

  private static String text(String name, @Nullable Object value) {
    if (value == null || !isText(value)) {
      throw Problem.invalid(name + " must be text or an integer");
    }
    return value.toString();
  }

  private static boolean isText(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof BigInteger;
  }
}
