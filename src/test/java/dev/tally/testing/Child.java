package dev.tally.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A server process with a loopback port, a scratch folder and a log, all of which it keeps across
 * restarts. It ends with the test JVM at the latest.
 */
public abstract class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Set<Child> LAUNCHED = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> LAUNCHED.forEach(Child::close)));
  }

  private final int port = Ports.free();
  private final Path folder;
  private volatile Process process;

  protected Child(String name) {
    try {
      folder = Files.createTempDirectory("tally-" + name + "-");
      Files.createFile(folder.resolve("output.log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected abstract List<String> command();

  /** Adjusts the inherited environment before each start. */
  protected void prepare(Map<String, String> environment) {}

  /** Whether the server can be used; by default, whether it takes a connection. */
  protected boolean isReady() {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  public final int port() {
    return port;
  }

  public final String address() {
    return "127.0.0.1:" + port;
  }

  /** The working directory, which {@link #close} deletes. */
  public final Path folder() {
    return folder;
  }

  public final long pid() {
    return process.pid();
  }

  public final boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** Everything that the process has printed, in all its runs. */
  public final String log() {
    try {
      return new String(Files.readAllBytes(folder.resolve("output.log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts the process and waits until it is ready. */
  public final void start() {
    launch();
    awaitReady();
  }

  /** Starts the process without waiting for it. */
  public final void launch() {
    var builder =
        new ProcessBuilder(command())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(folder.resolve("output.log").toFile()));
    prepare(builder.environment());
    LAUNCHED.add(this);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public final void awaitReady() {
    await(folder.getFileName() + " to be ready")
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(25))
        .until(() -> !isAlive() || isReady());
    if (!isAlive()) {
      throw new IllegalStateException(command() + " ended at its start:\n" + log());
    }
  }

  /** Waits for the process to end by itself, and gives its exit code. */
  public final int awaitExit() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** {@code kill -9}. */
  public final void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends SIGTERM and gives the exit code. */
  public final int terminate() {
    process.destroy();
    return awaitExit();
  }

  /** SIGSTOP: its connections stay open and nothing answers. */
  public final void freeze() {
    Programs.run("sh", "-c", "kill -STOP " + pid());
  }

  public final void thaw() {
    Programs.run("sh", "-c", "kill -CONT " + pid());
  }

  /** {@code kill -9}, then a start on the same port and folder. */
  public final void restart() {
    kill();
    start();
  }

  @Override
  public synchronized void close() {
    LAUNCHED.remove(this);
    if (!Files.exists(folder)) {
      return;
    }
    if (process != null) {
      kill();
    }
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
