package dev.tally.http;

import dev.tally.api.Api;
import dev.tally.config.ApiKey;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What the HTTP verticles of one node share. */
public record HttpServices(
    Api api,
    ApiKeyAuth auth,
    Replies replies,
    RequestBodies bodies,
    PrometheusMeterRegistry registry,
    AtomicInteger connections) {
  public static HttpServices of(Api api, List<ApiKey> keys, PrometheusMeterRegistry registry) {
    AtomicInteger connections = new AtomicInteger();
    registry.gauge("tally.connections", connections);
    return new HttpServices(
        api,
        new ApiKeyAuth(keys),
        new Replies(registry),
        new RequestBodies(Runtime.getRuntime().maxMemory()),
        registry,
        connections);
  }
}
