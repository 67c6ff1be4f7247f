package dev.tally.cli;

import dev.tally.TallyVerticle;
import dev.tally.command.FlushTimer;
import dev.tally.config.ApiKey;
import dev.tally.config.Backend;
import dev.tally.config.Setting;
import dev.tally.config.Settings;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the service until it is told to stop, then drains and flushes. */
@Command(
    name = "serve",
    description = "Runs the service. Flags win over variables, and those over the file.",
    modelTransformer = ServeCommand.SettingFlags.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      defaultValue = "${env:TALLY_CONFIG}",
      description = "A YAML file of settings, keys and spaces. Variable: TALLY_CONFIG.")
  private @Nullable String file;

  static final class SettingFlags implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Setting setting : Setting.values()) {
        String fallback =
            setting.fallback().isEmpty() ? "" : " Default: " + setting.fallback() + ".";
        command.addOption(
            OptionSpec.builder(setting.flag())
                .type(String.class)
                .paramLabel("VALUE")
                .description(
                    setting.description() + fallback + " Variable: " + setting.variable() + ".")
                .build());
      }
      return command;
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    // Beside the reading of the settings, which takes about as long.
    CompletableFuture<Vertx> starting = CompletableFuture.supplyAsync(ServeCommand::vertx);
    JsonObject config =
        Sources.merge(
            flags(), System.getenv(), file == null || file.isEmpty() ? null : Path.of(file));
    Settings settings = Settings.read(config);
    if (!settings.http()) {
      throw new IllegalArgumentException(
          "http must be true for serve; false is for use as a library");
    }
    Vertx vertx = starting.join();
    TallyVerticle tally = new TallyVerticle(InstantSource.system(), FlushTimer.PERIODIC, false);
    ErrorExit.watch(tally::error);
    String deployment =
        vertx.deployVerticle(tally, new DeploymentOptions().setConfig(config)).await();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> vertx.undeploy(deployment).await(), "tally-stop"));
    System.gc(); // Starting grew the heap to several times what it holds; this gives that back.
    greet(settings, tally.port());

    Thread.currentThread().join();
    return 0;
  }

  private Map<Setting, String> flags() {
    Map<Setting, String> flags = new EnumMap<>(Setting.class);
    for (Setting setting : Setting.values()) {
      String value = spec.findOption(setting.flag()).getValue();
      if (value != null) {
        flags.put(setting, value);
      }
    }
    return flags;
  }

  private static Vertx vertx() {
    // Checks that cost every request and that Tally has no use for.
    for (String check : List.of("vertx.disableWebsockets", "vertx.disableContextTimings")) {
      System.getProperties().putIfAbsent(check, "true");
    }
    VertxOptions options = new VertxOptions().setPreferNativeTransport(true);
    options.setEventLoopPoolSize(Math.max(8, options.getEventLoopPoolSize()));
    options.getFileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
    return Vertx.vertx(options).exceptionHandler(ErrorExit::handle);
  }

  private void greet(Settings settings, int port) {
    String host = settings.host().contains(":") ? "[" + settings.host() + "]" : settings.host();
    String url = "http://" + host + ":" + port;
    String key = "$TALLY_API_KEY";
    String store = "Redis and MongoDB";
    if (settings.backend() instanceof Backend.Embedded embedded) {
      store = "SQLite in " + embedded.folder();
      key =
          settings.makesKey()
              ? "$(cat '"
                  + embedded.folder().resolve(ApiKey.FILE).toAbsolutePath().normalize()
                  + "')"
              : key;
    }
    PrintWriter out = spec.commandLine().getOut();
    out.println("Tally listens on " + url + ", on " + store + ". Try:");
    out.println(
        "  curl -X PUT -H \"Authorization: Bearer "
            + key
            + "\" "
            + url
            + "/v1/contents/77/likes/10");
    out.flush();
  }
}
