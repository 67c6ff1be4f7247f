package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.tally.config.SpaceSettings;
import dev.tally.imports.Destination;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Choice;
import dev.tally.model.Cooldown;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running Tally, as the commands call it. HttpURLConnection is used because it can time out in
 * the middle of a stream, which java.net.http cannot.
 */
final class Service implements Destination {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  private static final int CONNECT_MILLIS = 10_000;
  private static final int SILENCE_MILLIS = 600_000;
  private static final int BATCH_SILENCE_MILLIS = 60_000;
  private static final int CHUNK_BYTES = 1 << 16;

  private record Spaces(List<ListedSpace> items) {}

  private record ListedSpace(
      String name,
      String timezone,
      String cooldown,
      List<String> kinds,
      @Nullable Map<String, Map<String, Integer>> choices,
      @Nullable List<String> counters,
      String ids,
      @Nullable List<String> params) {}

  private final String url;
  private final String key;
  private final @Nullable String space;

  Service(String url, String key, @Nullable String space) {
    this.url = CharMatcher.is('/').trimTrailingFrom(url);
    this.key = key;
    this.space = space;
    if (CharMatcher.javaIsoControl().matchesAnyOf(key)) {
      throw Problem.invalid("the key must be one line of text");
    }
  }

  /** Fails unless the service answers, and knows the key. */
  void ping() {
    get("/v1/spaces", Spaces.class);
  }

  SpaceRules rules() {
    String name = Objects.requireNonNullElse(space, Space.DEFAULT);
    ListedSpace found =
        get("/v1/spaces", Spaces.class).items().stream()
            .filter(item -> item.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new Problem(404, "the service has no space " + name));
    List<Choice> choices =
        requireNonNullElse(found.choices(), Map.<String, Map<String, Integer>>of())
            .entrySet()
            .stream()
            .map(choice -> new Choice(choice.getKey(), ImmutableMap.copyOf(choice.getValue())))
            .toList();
    return new SpaceRules(
        ZoneId.of(found.timezone()),
        SpaceSettings.cooldown(found.cooldown()) instanceof Cooldown.After after
            ? after.duration()
            : Duration.ZERO,
        Stream.concat(
                found.kinds().stream(),
                choices.stream().flatMap(choice -> choice.weights().keySet().stream()))
            .toList(),
        choices,
        requireNonNullElse(found.counters(), List.of()),
        found.ids().equals("url"),
        found.params());
  }

  @Override
  public Progress progress(String name) {
    return get("/v1/imports/" + name, Progress.class);
  }

  @Override
  public Receipt send(String name, byte[] json) {
    return read(post("/v1/imports/" + name, json), Receipt.class);
  }

  @Override
  public void flush() {
    HttpURLConnection call = post("/v1/flush", new byte[0]);
    call.setReadTimeout(SILENCE_MILLIS);
    try {
      answer(call).close();
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** The body of an answer that may be of any length. */
  InputStream download(String path) {
    try {
      return answer(open("GET", path, SILENCE_MILLIS));
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Streams JSON lines to the service. An IOException is of {@code lines}, not of the service. */
  JsonNode upload(String path, InputStream lines) throws IOException {
    HttpURLConnection call = open("POST", path, SILENCE_MILLIS);
    call.setRequestProperty("Content-Type", "application/x-ndjson");
    call.setChunkedStreamingMode(CHUNK_BYTES);
    OutputStream body;
    try {
      body = call.getOutputStream();
    } catch (IOException e) {
      throw unreachable(e);
    }
    try {
      byte[] chunk;
      do {
        chunk = lines.readNBytes(CHUNK_BYTES);
      } while (write(body, chunk));
      return read(call, JsonNode.class);
    } finally {
      call.disconnect();
    }
  }

  /** False at the end, and if the service has stopped listening: its answer then says why. */
  private static boolean write(OutputStream body, byte[] chunk) {
    try {
      body.write(chunk);
      return chunk.length > 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** A line of a stream, or a missing node if it is not JSON. */
  static JsonNode parse(String line) {
    try {
      return JSON.readTree(line);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  private <T> T get(String path, Class<T> type) {
    return read(open("GET", path, BATCH_SILENCE_MILLIS), type);
  }

  private HttpURLConnection post(String path, byte[] json) {
    HttpURLConnection call = open("POST", path, BATCH_SILENCE_MILLIS);
    call.setRequestProperty("Content-Type", "application/json");
    call.setFixedLengthStreamingMode(json.length);
    try (OutputStream body = call.getOutputStream()) {
      body.write(json);
      return call;
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private HttpURLConnection open(String method, String path, int silenceMillis) {
    String query = space == null ? "" : "?space=" + URLEncoder.encode(space, UTF_8);
    try {
      URI target = URI.create(url + path + query);
      if (target.getRawAuthority() == null
          || !List.of("http", "https").contains(String.valueOf(target.getScheme()))) {
        throw new MalformedURLException();
      }
      HttpURLConnection call = (HttpURLConnection) target.toURL().openConnection();
      call.setRequestMethod(method);
      call.setDoOutput(method.equals("POST"));
      call.setInstanceFollowRedirects(false);
      call.setConnectTimeout(CONNECT_MILLIS);
      call.setReadTimeout(silenceMillis);
      call.setRequestProperty("Authorization", "Bearer " + key);
      return call;
    } catch (IllegalArgumentException | IOException e) {
      throw Problem.invalid("--url must look like http://127.0.0.1:8080, but is " + url);
    }
  }

  private <T> T read(HttpURLConnection call, Class<T> type) {
    try (InputStream body = answer(call)) {
      return JSON.readValue(body.readAllBytes(), type);
    } catch (JsonProcessingException e) {
      throw new Problem(502, url + " does not answer as Tally does; check --url");
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private InputStream answer(HttpURLConnection call) throws IOException {
    int status = call.getResponseCode();
    if (status / 100 == 2) {
      return call.getInputStream();
    }
    if (status == 401) {
      throw new Problem(status, url + " does not know the key; pass --key or set TALLY_API_KEY");
    }
    String detail = url + " answers with status " + status;
    try (InputStream body = call.getErrorStream()) {
      if (body != null) {
        detail =
            parse(new String(body.readNBytes(CHUNK_BYTES), UTF_8)).path("detail").asText(detail);
      }
    }
    // A proxy says in these ways that the service is away.
    throw new Problem(status == 429 || status == 502 || status == 504 ? 503 : status, detail);
  }

  private Problem unreachable(IOException cause) {
    String why = cause instanceof UnknownHostException ? "unknown host" : cause.getMessage();
    return Problem.unavailable("no answer from " + url + " (" + why + ")");
  }
}
