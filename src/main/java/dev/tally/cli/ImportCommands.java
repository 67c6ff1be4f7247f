package dev.tally.cli;

import dev.tally.imports.input.ImportType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The group {@code import}, and what each of its readers of tables has of its own. */
@Command(
    name = "import",
    description = "Brings likes, views, counts or a backup into a running service.",
    subcommands = {
      ImportCommands.Likes.class,
      ImportCommands.Views.class,
      ImportCommands.Counts.class,
      ImportBackup.class
    })
final class ImportCommands {
  private ImportCommands() {}

  @Command(
      name = "likes",
      description = {
        "Imports a table of user, content and, if present, time.",
        "A like without a time is dated 1970-01-01. Columns: user, content, time, date, kind,"
            + " liked (false is an unlike), score (for a choice)."
      })
  static final class Likes extends ImportFile {
    @Option(
        names = "--kind",
        paramLabel = "KIND",
        description =
            "The kind of the rows that name none; or a choice, whose kind each row's score or rating"
                + " picks by its weight. Default: like.")
    private @Nullable String kind;

    @Option(
        names = "--ties",
        paramLabel = "first|last|COLUMN",
        description =
            "Which row holds, of a user's votes on a content with one time. With a column, its highest number. Default: by the rows' ids, or the order of their times.")
    private @Nullable String ties;

    Likes() {
      super(ImportType.LIKES);
    }

    @Override
    @Nullable String kind() {
      return kind;
    }

    @Override
    @Nullable String ties() {
      return ties;
    }
  }

  @Command(
      name = "views",
      description = {
        "Imports an access log (common, combined, JSON or W3C), or a table of views.",
        "In a log, a view is a GET of a page that was answered 200 or 304. Columns of a table:"
            + " content, query, host, user, ip, forwarded, agent, time, date, request, method, status."
      })
  static final class Views extends ImportFile {
    @Option(
        names = "--log-format",
        paramLabel = "FORMAT",
        description = "Any other log, in the words of nginx's log_format. Put it in single quotes.")
    private @Nullable String logFormat;

    @Option(
        names = "--until",
        paramLabel = "TIME",
        description = "Takes only what is dated earlier.")
    private @Nullable String until;

    Views() {
      super(ImportType.VIEWS);
    }

    @Override
    @Nullable String until() {
      return until;
    }

    @Override
    @Nullable String logFormat() {
      return logFormat;
    }
  }

  @Command(
      name = "counts",
      description = {
        "Imports a table of content with views, likes, counters or tags, as baselines.",
        "Rows with one id are summed; with a date they are past days. Columns: content, views,"
            + " likes, tags, date, host, and one for each kind and counter."
      })
  static final class Counts extends ImportFile {
    @Option(
        names = "--total",
        description = "The numbers are the totals wanted now, with what Tally has counted so far.")
    private boolean total;

    Counts() {
      super(ImportType.COUNTS);
    }

    @Override
    boolean total() {
      return total;
    }
  }
}
