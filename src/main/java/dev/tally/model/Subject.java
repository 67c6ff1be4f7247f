package dev.tally.model;

/** Whose counts a row holds. */
public sealed interface Subject {
  Subject SPACE = new WholeSpace();

  static Subject content(String id) {
    return new Content(id);
  }

  /** The reverse of {@link #storedId}. */
  static Subject stored(String id) {
    return id.isEmpty() ? SPACE : new Content(id);
  }

  /** Its id in the stores and in backups. The space's is empty, which no content's can be. */
  String storedId();

  record Content(String storedId) implements Subject {}

  record WholeSpace() implements Subject {
    @Override
    public String storedId() {
      return "";
    }
  }
}
