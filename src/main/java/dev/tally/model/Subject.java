package dev.tally.model;

import java.util.List;

/** Whose counts a row holds. */
public sealed interface Subject {
  Subject SPACE = new WholeSpace();

  /** Tags' rows lie among the contents', as if in a space whose name ends with this. */
  String TAG_SHELF = "#";

  static Subject content(String id) {
    return new Content(id);
  }

  /** The reverse of {@link #storedId}, for a content or the space. */
  static Subject stored(String id) {
    return id.isEmpty() ? SPACE : new Content(id);
  }

  /** Its id in the stores and in backups. The space's is empty, which no content's can be. */
  String storedId();

  /** The name under which the stores keep its rows. */
  String shelf(String space);

  static List<String> shelvesOf(String space) {
    return List.of(space, space + TAG_SHELF);
  }

  record Content(String storedId) implements Subject {
    @Override
    public String shelf(String space) {
      return space;
    }
  }

  /** The sum of the contents that have a tag. It has a total and no days. */
  record Tag(String storedId) implements Subject {
    @Override
    public String shelf(String space) {
      return space + TAG_SHELF;
    }
  }

  record WholeSpace() implements Subject {
    @Override
    public String storedId() {
      return "";
    }

    @Override
    public String shelf(String space) {
      return space;
    }
  }
}
