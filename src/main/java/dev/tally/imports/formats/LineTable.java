package dev.tally.imports.formats;

import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import org.jspecify.annotations.Nullable;

/** A table that is read line by line, so that a bad line costs only itself. */
abstract class LineTable extends Table {
  final Lookahead<Line> lines;
  final Summary summary;

  LineTable(Shape shape, String format, Lookahead<Line> lines, Summary summary) {
    super(shape, format);
    this.lines = lines;
    this.summary = summary;
  }

  /** The row of a line that is not blank, or null if it is none. */
  abstract @Nullable Cells read(Line line);

  @Override
  public @Nullable Cells next() {
    for (Line line = lines.next(); line != null; line = lines.next()) {
      reached = line.number();
      try {
        Cells row = line.text().isBlank() ? null : read(line);
        if (row != null) {
          records++;
          return row;
        }
      } catch (BadLine fault) {
        records++;
        summary.bad(line.number(), fault);
      }
    }
    return null;
  }

  static BadLine unreadable(Line line, String reason) {
    return line.ended() ? new BadLine(reason, line.text()) : BadLine.unfinished(line);
  }
}
