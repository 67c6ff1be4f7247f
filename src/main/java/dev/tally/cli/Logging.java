package dev.tally.cli;

import java.util.Map;

/** The runnable jar's log: one line an event, on standard error. A -D flag overrides any of it. */
final class Logging {
  private Logging() {}

  static void configure() {
    Map.of(
            "showDateTime", "true",
            "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            "showThreadName", "false",
            "showShortLogName", "true",
            // Tally reports what these would, without the addresses and requests that they quote.
            "log.org.mongodb", "error",
            "log.org.sqlite", "off",
            "log.io.vertx.redis", "off",
            "log.io.vertx.ext.web", "off")
        .forEach(
            (name, value) ->
                System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
  }
}
