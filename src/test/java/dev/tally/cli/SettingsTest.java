package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.config.ApiKey;
import dev.tally.config.Setting;
import dev.tally.config.Settings;
import dev.tally.model.Cooldown;
import dev.tally.model.Ids;
import dev.tally.model.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @TempDir Path folder;

  private Settings read(String yaml, Map<String, String> environment, Map<Setting, String> flags)
      throws IOException {
    return Settings.read(
        Sources.merge(flags, environment, Files.writeString(folder.resolve("tally.yaml"), yaml)));
  }

  @Test
  void flagsWinOverVariablesAndThoseOverTheFile() throws IOException {
    Settings settings =
        read(
            "host: a\nport: 1\nflushInterval: 1m30s",
            Map.of("TALLY_HOST", "b", "TALLY_PORT", "2"),
            Map.of(Setting.PORT, "3"));
    assertThat(settings.host()).isEqualTo("b");
    assertThat(settings.port()).isEqualTo(3);
    assertThat(settings.flushInterval()).hasSeconds(90);
  }

  @Test
  void whatKubernetesInjectsIsIgnored() throws IOException {
    assertThat(
            read(
                    "",
                    Map.of("TALLY_PORT", "tcp://10.0.0.1:80", "TALLY_SERVICE_HOST", "10.0.0.1"),
                    Map.of())
                .port())
        .isEqualTo(8080);
  }

  @Test
  void aSpaceInheritsWhatItDoesNotSet() throws IOException {
    Settings settings =
        read(
            "cooldown: once\nspaces:\n  a:\n  b:\n    cooldown: 0\n",
            Map.of("TALLY_TIMEZONE", "Asia/Seoul"),
            Map.of());
    assertThat(settings.spaces().get("a").space())
        .isEqualTo(
            new Space("a", new Cooldown.Once(), ZoneId.of("Asia/Seoul"), List.of("like"), false));
    assertThat(settings.spaces().get("b").space().cooldown())
        .isEqualTo(new Cooldown.After(Duration.ZERO));
  }

  @Test
  void aSpaceKeepsTheParametersThatItNames() throws IOException {
    Settings settings =
        read(
            "spaces: {all: {ids: url}, some: {ids: url, params: [p]}, none: {ids: url, params: []}}",
            Map.of(),
            Map.of());
    assertThat(List.of("all", "some", "none"))
        .map(name -> Ids.content(settings.spaces().get(name).space(), "id", "/?q=1&p=2&ref=3"))
        .containsExactly("/?p=2&q=1", "/?p=2", "/");
  }

  @Test
  void theFileTakesVariablesAsPlainText() throws IOException {
    Settings settings =
        read(
            """
            # ${UNSET} in a comment is nothing.
            port: ${PORT}
            host: ${HOST}
            address: $${PORT}-$PORT-$$-${PORT}
            keys: [{key: "${KEY}", scope: write}]
            """,
            Map.of(
                "PORT",
                "81",
                "HOST",
                "a\nport: 1",
                "KEY",
                "$1\\${PORT}\",",
                "TALLY_IP_HEADER",
                "${PORT}"),
            Map.of());
    assertThat(settings.port()).isEqualTo(81);
    assertThat(settings.host()).isEqualTo("a\nport: 1");
    assertThat(settings.address()).isEqualTo("${PORT}-$PORT-$$-81");
    assertThat(settings.keys()).extracting(ApiKey::key).containsExactly("$1\\${PORT}\",");
    assertThat(settings.ipHeader()).isEqualTo("${PORT}");
  }

  @Test
  void aSecondDocumentIsNotPassedOver() throws IOException {
    assertThat(read("---\nport: 1\n---\n", Map.of(), Map.of()).port()).isEqualTo(1);
    assertThatThrownBy(() -> read("port: 1\n---\ncooldown: 0\n", Map.of(), Map.of()))
        .hasMessageContaining("one document");
  }

  @Test
  void theExampleFileIsValidAsItStandsAndWithEveryLineInForce() throws IOException {
    String example = Files.readString(Path.of("conf/tally.yaml"));
    assertThat(read(example, Map.of(), Map.of())).isEqualTo(read("", Map.of(), Map.of()));
    Map<String, String> secrets = Map.of("WRITE_KEY", "k", "BLOG_JWT_SECRET", "s".repeat(32));
    assertThat(read(example.replaceAll("(?m)^#(?=[a-z]|  )", ""), secrets, Map.of()).spaces())
        .containsKeys("photos", "blog");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prot: 80                                  | prot is not a setting
          port: 70000                               | TALLY_PORT
          cooldown: 25h                             | TALLY_COOLDOWN
          cooldown: 30                              | such as 30m
          timezone: +09:00                          | IANA zone
          flushInterval: 0                          | TALLY_FLUSH_INTERVAL
          redisUrl: redis://localhost               | must be set together
          {redisUrl: "redis://a", mongoUrl: "mongodb://b"} | TALLY_API_KEY
          {redisUrl: "redis://:hunter2 @a"}         | percent-encoded
          {redisUrl: "redis://a", mongoUrl: "mongodb://b", redisMode: sentinel} | TALLY_REDIS_MASTER
          redisUrl: redis://a?password=hunter2      | must not have the parameter password
          redisUrl: redis://a:1?hunter2@b           | percent-encoded
          redisUrl: redis://a/2?db=3                | one database
          redisUrl: redis://a?db=x                  | by number
          {redisUrl: "redis://a/1", mongoUrl: "mongodb://b", redisMode: cluster} | a Cluster has only one
          redisSentinelAuth: hunter2                | user:password, :password or none
          idleTimeout: 5s                           | TALLY_IDLE_TIMEOUT
          keys: [{key: hunter2, scope: root}]       | keys[0].scope must be one of read, write, admin
          spaces: {a: {kinds: [views]}}             | spaces.a.kinds must not hold "views"
          spaces: {a: {cooldwon: 1h}}               | spaces.a.cooldwon is not a setting
          spaces: {"a{b}": {}}                      | a space's name
          spaces: {a: {params: [p]}}                | spaces.a.params needs ids: url
          spaces: {a: {ids: url, params: "p, t"}}   | spaces.a.params must be a list
          keys: [{key: "${WRITE_KEY}", scope: read}] | line 1: the variable WRITE_KEY is not set
          apiKey: ${KEY:-hunter2}                   | line 1: ${ must begin
          apiKey: hunter2${KEY                      | line 1: ${ must begin
          keys: [{key: ${KEY}, scope: read}]        | in quotes
          {address: &k hunter2, apiKey: *k}         | aliases
          trustedProxies: [none, 10.0.0.1]          | none must stand alone
          spaces: [a]                               | spaces must be a mapping
          {port: 1, port: 2}                        | Duplicate field
          apiKey: [hunter2                          | not valid YAML near line 1
          """)
  void aWrongSettingIsNamedAndNoSecretIsQuoted(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml, Map.of(), Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theKeyIsMadeOnceAndOnlyItsOwnerReadsIt() throws IOException {
    assertThat(ApiKey.keptIn(folder)).isEqualTo(ApiKey.keptIn(folder));
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("api-key"))))
        .isEqualTo("rw-------");
  }
}
