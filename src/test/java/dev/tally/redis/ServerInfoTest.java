package dev.tally.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerInfoTest {
  @ParameterizedTest
  @CsvSource({
    "redis_version:6.2.14, version 6.2.14",
    "redis_mode:sentinel, TALLY_REDIS_MODE",
    "role:slave, replica",
    "maxmemory_policy:allkeys-lfu, allkeys-lfu"
  })
  void anUnfitServerIsToldWhy(String line, String cause) {
    assertThat(ServerInfo.parse("# Server\r\n" + line + "\r\n").objection().orElseThrow())
        .contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "redis_version:7.0.0",
        "redis_version:10.0.1",
        "redis_version:hidden",
        "maxmemory_policy:volatile-ttl",
        "module:name=a\r\nmodule:name=b"
      })
  void anyOtherIsTaken(String info) {
    assertThat(ServerInfo.parse(info).objection()).isEmpty();
  }
}
