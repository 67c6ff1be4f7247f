package dev.tally.admin;

import io.vertx.core.Future;

/** Where a stream of JSON lines goes. */
public interface Output {
  /**
   * Completes when there is room for more, and fails once the reader is gone. Writing no bytes says
   * that work goes on, so that the transport can keep its connection from looking idle.
   */
  Future<Void> write(byte[] lines);
}
