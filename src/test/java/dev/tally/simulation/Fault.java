package dev.tally.simulation;

/** What can go wrong. Each seed allows only some, so that rare ones are not drowned by the rest. */
enum Fault {
  SLOW_CALLS,
  /** The caller hears of a failure, while its request is lost, has landed, or is yet to land. */
  BROKEN_CALLS,
  PAUSE,
  KILL,
  STORE_AWAY,
  JOURNAL_AWAY,
  JOURNAL_FULL,
  WIPE,
  /** The journal returns to an earlier state, as after a failover, and every connection breaks. */
  ROLLBACK,
  /** The journal returns to what it was before a wipe or a rollback, as when an old master wins. */
  COMEBACK,
  /** An export pauses flushing, and may never come back. */
  LEASE,
  SHORT_PAGES,
  TIGHT_LIMITS
}
