package dev.tally.testing;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A node run from the built jar, so only for tests named {@code *IT}. It is embedded, with its data
 * in the scratch folder, unless it is given {@link #stores}. Set it up, then {@link #start} it.
 */
public final class TallyProcess extends Child {
  /** The node's admin key. */
  public static final String KEY = "admin-key-for-tests-0123456789abcdef";

  public static final Path JAR = Path.of("target", "tally.jar").toAbsolutePath();

  private final Map<String, String> settings = new HashMap<>();
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> javaFlags = new ArrayList<>();
  private Path jar = JAR;

  public TallyProcess() {
    super("node");
    settings.put("TALLY_PORT", "" + port());
    settings.put("TALLY_API_KEY", KEY);
  }

  /** Sets an environment variable, such as {@code TALLY_COOLDOWN}. */
  public TallyProcess set(String variable, String value) {
    settings.put(variable, value);
    return this;
  }

  public TallyProcess stores(String redisUrl, String mongoUrl) {
    return set("TALLY_REDIS_URL", redisUrl).set("TALLY_MONGO_URL", mongoUrl);
  }

  /** Runs this jar from the next start on. */
  public TallyProcess jar(Path other) {
    jar = other;
    return this;
  }

  public TallyProcess javaFlags(String... flags) {
    javaFlags.addAll(List.of(flags));
    return this;
  }

  /** Runs Java under a command that replaces itself with it, such as {@code taskset -c 0}. */
  public TallyProcess under(String... command) {
    wrapper.addAll(List.of(command));
    return this;
  }

  public String url() {
    return "http://" + address();
  }

  @Override
  protected List<String> command() {
    var command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // A killed JVM leaves its unpacked native libraries behind; here they go with the folder.
    command.addAll(List.of("-Djava.io.tmpdir=" + folder(), "-XX:-UsePerfData"));
    command.addAll(javaFlags);
    command.addAll(List.of("-jar", jar.toString(), "serve"));
    return command;
  }

  @Override
  protected void prepare(Map<String, String> environment) {
    environment.keySet().removeIf(variable -> variable.startsWith("TALLY_"));
    environment.putAll(settings);
  }

  @Override
  protected boolean isReady() {
    try {
      var probe = (HttpURLConnection) URI.create(url() + "/health/ready").toURL().openConnection();
      probe.setReadTimeout(5_000);
      probe.setRequestProperty("Connection", "close");
      return probe.getResponseCode() == 200;
    } catch (IOException e) {
      return false;
    }
  }
}
