package dev.tally.http;

import dev.tally.api.Api;
import dev.tally.config.ApiKey;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What the HTTP verticles of one node share. */
public record Web(
    Api api,
    Guard guard,
    Replies replies,
    Bodies bodies,
    PrometheusMeterRegistry registry,
    AtomicInteger connections) {
  public static Web of(Api api, List<ApiKey> keys, PrometheusMeterRegistry registry) {
    AtomicInteger connections = new AtomicInteger();
    registry.gauge("tally.connections", connections);
    return new Web(
        api,
        new Guard(keys),
        new Replies(registry),
        new Bodies(Runtime.getRuntime().maxMemory()),
        registry,
        connections);
  }
}
