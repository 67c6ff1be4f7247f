package dev.tally.http;

import dev.tally.api.Api;
import dev.tally.config.ApiKey;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What the HTTP verticles of one node share. */
public record HttpServices(
    Api api,
    ApiKeyAuth auth,
    Replies replies,
    RequestBodies bodies,
    MeterRegistry registry,
    MetricsPage metrics,
    AtomicInteger connections) {
  public static HttpServices of(
      Api api, List<ApiKey> keys, MeterRegistry registry, MetricsPage metrics) {
    AtomicInteger connections = new AtomicInteger();
    registry.gauge("tally.connections", connections);
    return new HttpServices(
        api,
        new ApiKeyAuth(keys),
        new Replies(registry),
        new RequestBodies(Runtime.getRuntime().maxMemory()),
        registry,
        metrics,
        connections);
  }
}
