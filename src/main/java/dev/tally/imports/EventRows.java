package dev.tally.imports;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The likes or the views in a table, one for each row. */
final class EventRows implements Lookahead.Source<Item> {
  private final Lookahead<TableRow> rows;
  private final Times times;
  private final List<String> kinds;
  private final ImportOptions options;
  private final Summary summary;

  EventRows(
      Lookahead<TableRow> rows,
      Times times,
      List<String> kinds,
      ImportOptions options,
      Summary summary) {
    this.kinds = kinds;
    this.rows = rows;
    this.times = times;
    this.options = options;
    this.summary = summary;
  }

  @Override
  public @Nullable Item next() {
    for (TableRow row = rows.next(); row != null; row = rows.next()) {
      try {
        return options.subject() == ImportType.LIKES ? like(row) : view(row);
      } catch (BadLine fault) {
        summary.bad(row.line(), fault);
      }
    }
    return null;
  }

  private Item like(TableRow row) {
    String kind = row.text(Column.KIND);
    // Not left to the service, so that the row is new to it once the kind has been declared.
    if (!kind.isEmpty() && !kinds.contains(kind)) {
      throw new BadLine("not a kind of the space (--columns kind=- ignores it)", kind);
    }
    String moment = row.moment();
    return new Item.Builder()
        .text("type", isLiked(row) ? "like" : "unlike")
        .text("content", row.required(Column.CONTENT))
        .text("user", row.required(Column.USER))
        .text("kind", kind.isEmpty() ? Objects.requireNonNullElse(options.kind(), "") : kind)
        .at(moment.isEmpty() ? 0 : times.epochMillis(moment))
        .build(row);
  }

  private Item view(TableRow row) {
    Item.Builder view =
        new Item.Builder()
            .text("type", "view")
            .text("content", row.required(Column.CONTENT))
            .text("user", row.text(Column.USER))
            .text("ip", row.get(Column.IP))
            .text("agent", row.get(Column.AGENT));
    String moment = row.moment();
    return (moment.isEmpty() ? view : view.at(times.epochMillis(moment))).build(row);
  }

  private static boolean isLiked(TableRow row) {
    String cell = row.cells().getOrDefault(Column.LIKED, "true");
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "true", "t", "1", "yes", "y", "like", "liked" -> true;
      case "false", "f", "0", "no", "n", "unlike", "unliked" -> false;
      default ->
          throw new BadLine("liked is not true or false (--columns liked=- ignores it)", cell);
    };
  }
}
