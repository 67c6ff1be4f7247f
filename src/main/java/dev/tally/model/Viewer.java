package dev.tally.model;

/** Who viewed. It reaches a journal or a store only as a keyed hash. */
public sealed interface Viewer {
  record User(String id) implements Viewer {}

  record Anonymous(String ip, String agent) implements Viewer {}
}
