package dev.tally.model;

/** Who viewed. It reaches a journal or a store only as a keyed hash. */
public sealed interface Viewer {
  long hash(Secret secret);

  record User(String id) implements Viewer {
    @Override
    public long hash(Secret secret) {
      return secret.user(id);
    }
  }

  record Anonymous(String ip, String agent) implements Viewer {
    @Override
    public long hash(Secret secret) {
      return secret.anonymous(ip, agent);
    }
  }
}
