package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "export",
    description = {
      "Writes everything stored, in every space, as JSON lines.",
      "The file appears only once it is whole. It holds the hashing secret, so only its owner can"
          + " read it."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ExportCommand implements Callable<Integer> {
  private static final int BUFFER_BYTES = 1 << 16;

  @Spec private CommandSpec spec;
  @Mixin private ServiceFlags service;

  @Parameters(
      paramLabel = "FILE",
      description = "Where to write; a name that ends in .gz is gzipped, and - is standard output.")
  private Path file;

  @Override
  public Integer call() throws IOException {
    try {
      if (file.toString().equals("-")) {
        copyTo(new FileOutputStream(FileDescriptor.out));
      } else if (Files.exists(file) && !Files.isRegularFile(file)) {
        copyTo(new FileOutputStream(file.toFile()));
      } else {
        long lines = replace(Files.exists(file) ? file.toRealPath() : file.toAbsolutePath());
        spec.commandLine().getOut().printf(Locale.ROOT, "Wrote %,d lines to %s.%n", lines, file);
      }
      return 0;
    } catch (FileSystemException e) {
      throw new IOException("cannot write " + file + ": its folder is missing or not writable", e);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e.getMessage(), e);
    }
  }

  private long replace(Path target) throws IOException {
    Path draft =
        Files.createTempFile(Objects.requireNonNull(target.getParent()), ".tally-export", ".part");
    draft.toFile().deleteOnExit();
    try {
      long lines = copyTo(Files.newOutputStream(draft));
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(draft, target, ATOMIC_MOVE);
      return lines;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private long copyTo(OutputStream target) throws IOException {
    boolean gzip = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    long count = 0;
    try (Writer out =
            new BufferedWriter(
                new OutputStreamWriter(
                    gzip ? new GZIPOutputStream(target, BUFFER_BYTES) : target, UTF_8));
        AnswerLines lines = new AnswerLines(service.connectForBackup(), "/v1/export", true)) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        out.append(line).append('\n');
        count++;
      }
    }
    return count;
  }
}
