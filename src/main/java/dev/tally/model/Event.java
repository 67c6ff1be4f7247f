package dev.tally.model;

import dev.tally.text.Crawlers;
import org.jspecify.annotations.Nullable;

/**
 * Something to count. Times are epoch milliseconds, or {@link #UNDATED} for the time of arrival.
 */
public sealed interface Event {
  long UNDATED = -1;

  String content();

  /** The idempotency key. */
  @Nullable String key();

  /** What a retry with the same key must repeat. Its time, address and agent may differ. */
  String identity();

  /** About the memory that it takes, in characters. */
  default int textLength() {
    return content().length();
  }

  <R> R accept(Visitor<R> visitor);

  interface Visitor<R> {
    R view(View view);

    R wish(Wish wish);

    R crawl(Crawl crawl);

    R add(Add add);

    R describe(Describe describe);

    R move(Move move);
  }

  record View(String content, @Nullable Viewer viewer, long at, @Nullable String key)
      implements Event {
    @Override
    public String identity() {
      return "view\0" + content + '\0' + (viewer instanceof Viewer.User user ? user.id() : "");
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.view(this);
    }
  }

  /** An event that concerns one user's row on its content. */
  sealed interface OfLiker extends Event {
    String user();

    String kind();

    @Override
    default int textLength() {
      return content().length() + user().length() + kind().length();
    }
  }

  /** A like or an unlike: the state that a user wants. */
  record Wish(
      String content, String user, String kind, boolean liked, long at, @Nullable String key)
      implements OfLiker {
    @Override
    public String identity() {
      return (liked ? "like\0" : "unlike\0") + content + '\0' + user + '\0' + kind;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.wish(this);
    }
  }

  /** A change of a counter. */
  record Add(String content, String counter, long by, long at, @Nullable String key)
      implements Event {
    @Override
    public String identity() {
      return "add\0" + content + '\0' + counter + '\0' + by;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.add(this);
    }
  }

  /** An edit that takes its turn among a batch's events. */
  record Describe(Edit.Describe edit, @Nullable String key) implements Event {
    @Override
    public String content() {
      return edit.content();
    }

    @Override
    public int textLength() {
      return edit.textLength();
    }

    @Override
    public String identity() {
      return "describe\0" + content();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.describe(this);
    }
  }

  /** Half of a like's move between users. The half that leaves comes just before the other. */
  record Move(String content, String user, String kind, boolean leaves) implements OfLiker {
    @Override
    public @Nullable String key() {
      return null;
    }

    @Override
    public String identity() {
      return "move\0" + content + '\0' + user;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.move(this);
    }
  }

  /** A crawler's view, which counts as nothing. */
  record Crawl(String content) implements Event {
    @Override
    public @Nullable String key() {
      return null;
    }

    @Override
    public String identity() {
      return "crawl\0" + content;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.crawl(this);
    }
  }

  /** A view by the user, or else by the address and agent. An agent alone names nobody. */
  static Event view(
      String content,
      @Nullable String user,
      @Nullable String ip,
      String agent,
      long at,
      @Nullable String key) {
    if (user != null) {
      return new View(content, new Viewer.User(user), at, key);
    }
    if (Crawlers.matches(agent)) {
      return new Crawl(content);
    }
    return new View(content, ip == null ? null : new Viewer.Anonymous(ip, agent), at, key);
  }
}
