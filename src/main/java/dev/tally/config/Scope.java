package dev.tally.config;

/** What a key may do. Each includes those before it. */
public enum Scope {
  READ,
  WRITE,
  ADMIN
}
