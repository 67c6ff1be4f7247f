package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.imports.Import;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code import likes}, {@code views} and {@code counts} share. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ImportFile implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServiceFlags service;

  @Parameters(
      paramLabel = "FILE",
      description = "The file, gzipped or not; - is standard input. A table is CSV, TSV or JSON.")
  private Path file;

  @Option(
      names = "--columns",
      paramLabel = "LIST",
      description =
          "The columns in order, with - for one to pass over (user,content,-,time), or by their"
              + " headers (content=slug,time=-). content=type+id joins two, request.uri is a nested field,"
              + " and ignore=HEADER lets a column have no say. Default: found by their names and values.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "NAME=VALUE",
      description =
          "Reads only the rows that match; NAME!=VALUE leaves them out. May be repeated. On a log,"
              + " host is such a name.")
  private List<String> where = new ArrayList<>();

  @Option(names = "--since", paramLabel = "TIME", description = "Skips what is dated earlier.")
  private @Nullable String since;

  @Option(
      names = "--delimiter",
      paramLabel = "TEXT",
      description = "What separates cells; \\t is a tab. Default: found among , ; | :: and tab.")
  private @Nullable String delimiter;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether there is a header, when --columns gives an order. Default: found.")
  private @Nullable Boolean header;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of a file without a byte-order mark. Default: UTF-8.")
  private String encoding = UTF_8.name();

  @Option(
      names = "--dates",
      paramLabel = "dmy|mdy",
      description = "Whether 01/02/2026 has the day or the month first.")
  private ImportOptions.@Nullable DateOrder dates;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "The zone of times that state none. Default: the space's.")
  private @Nullable String timezone;

  @Option(
      names = "--decimal",
      paramLabel = ".|,",
      description = "The decimal mark, if a count such as 35.000 can be read in two ways.")
  private @Nullable Character decimal;

  @Option(
      names = "--verbatim",
      description = "Takes cells as they stand: with spaces around them, NULL, 12.0 and Total.")
  private boolean verbatim;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description =
          "Only imports with the same label count as repeats, so a new one imports a file again.")
  private String label = "";

  @Option(
      names = "--retry-for",
      paramLabel = "SECONDS",
      description = "How long to wait for a service that is away or full. Default: 60.")
  private int retrySeconds = 60;

  @Option(names = "--dry-run", description = "Shows how the file would be read. Changes nothing.")
  private boolean dryRun;

  @Option(names = "--verbose", description = "Lists every bad line, not ten for each reason.")
  private boolean verbose;

  private final ImportType type;

  ImportFile(ImportType type) {
    this.type = type;
  }

  @Nullable String kind() {
    return null;
  }

  @Nullable String ties() {
    return null;
  }

  @Nullable String logFormat() {
    return null;
  }

  @Nullable String until() {
    return null;
  }

  boolean total() {
    return false;
  }

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    ImportOptions options = options();
    Summary summary = new Summary(verbose ? err::println : null);
    String description;
    List<String> report;
    try (Meter bytes = Meter.open(file, !verbose);
        Import reading = new Import(bytes, options, rules(out), summary)) {
      if (!dryRun && reading.mayStopLater() && Files.isRegularFile(file)) {
        try (InputStream again = Files.newInputStream(file);
            Import trial = new Import(again, options, rules(out), new Summary(null))) {
          trial.dryRun();
        }
      }
      report =
          dryRun
              ? reading.dryRun()
              : reading.sendTo(service.connect(), Duration.ofSeconds(retrySeconds), bytes::sent);
      description = reading.description();
    } catch (Problem stop) {
      // A stop lists the file's columns, which would be hard to read on one line.
      err.println("tally: " + stop.detail());
      if (summary.changedAny() && !dryRun) {
        err.println("Rows before this point have been imported, and will not count again.");
      }
      return 1;
    }
    summary.badLines().forEach(err::println);
    out.println(description);
    report.forEach(out::println);
    if (summary.lostAny()) {
      err.println(
          "tally: a day that this file shares with later views may have too few. For exact counts, import the oldest file first, or all as one file, into an empty space.");
      return 1;
    }
    return 0;
  }

  /** A dry run is of use before there is a service. */
  private SpaceRules rules(PrintWriter out) {
    try {
      return service.connect().rules();
    } catch (Problem problem) {
      if (!dryRun || (problem.status() != 401 && problem.status() != 503)) {
        throw problem;
      }
      out.println("Assuming UTC and exact ids: " + problem.detail());
      return SpaceRules.plain(ZoneOffset.UTC);
    }
  }

  private ImportOptions options() {
    if (decimal != null && decimal != '.' && decimal != ',') {
      throw Problem.invalid("--decimal must be . or ,");
    }
    return new ImportOptions(
        type,
        columns,
        where,
        since,
        until(),
        logFormat(),
        delimiter == null ? null : delimiter.replace("\\t", "\t"),
        header,
        charset(),
        dates,
        zone(),
        decimal,
        verbatim,
        kind(),
        ties(),
        total(),
        label,
        Objects.requireNonNullElse(spec.findOption("--space").getValue(), Space.DEFAULT));
  }

  private @Nullable ZoneId zone() {
    try {
      return timezone == null ? null : ZoneId.of(timezone);
    } catch (DateTimeException e) {
      throw Problem.invalid("--timezone must be a name such as Asia/Seoul, but is " + timezone);
    }
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw Problem.invalid("--encoding must be a name such as windows-1252, but is " + encoding);
    }
  }
}
