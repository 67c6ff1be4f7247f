package dev.tally.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line. Every failure is one line on standard error, and exit status 1. */
@Command(
    name = "tally",
    description = "Counts likes, views and daily visitors, exactly and fast.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {ServeCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Logging.configure();
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> ErrorExit.handle(failure));
    System.exit(execute(commandLine(arguments), arguments));
  }

  /**
   * picocli catches only an Exception, and an error reply of Redis is not one. If it ended this
   * thread alone, the event loops would keep the process alive.
   */
  private static int execute(CommandLine tally, String[] arguments) {
    try {
      return tally.execute(arguments);
    } catch (Error error) {
      throw error;
    } catch (Throwable failure) {
      return fail(tally, failure);
    }
  }

  static CommandLine commandLine(String... arguments) {
    CommandLine tally = new CommandLine(new Main());
    // picocli loads and inspects every command that it is given, which would delay the service.
    if (arguments.length == 0 || !arguments[0].equals("serve")) {
      tally
          .addSubcommand(ImportCommands.class)
          .addSubcommand(ExportCommand.class)
          .addSubcommand(CheckCommand.class);
    }
    return tally
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (mistake, given) ->
                fail(
                    mistake.getCommandLine(),
                    mistake.getMessage()
                        + "; see "
                        + mistake.getCommandLine().getCommandSpec().qualifiedName()
                        + " --help"))
        .setExecutionExceptionHandler((failure, command, parsed) -> fail(command, failure));
  }

  private static int fail(CommandLine command, Throwable failure) {
    return fail(command, Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  private static int fail(CommandLine command, String message) {
    command.getErr().println("tally: " + message.replaceAll("\\s*\\R\\s*", " "));
    return 1;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "tally "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
