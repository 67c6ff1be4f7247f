package dev.tally.imports.columns;

import dev.tally.imports.input.ImportType;
import dev.tally.model.Problem;
import java.util.List;
import java.util.Map;

/**
 * Another counter's export that its columns' names alone do not explain.
 *
 * @param signs its format, or headers that it has
 * @param where as the flag of that name
 */
record Product(
    String name,
    ImportType type,
    List<String> signs,
    Map<Column, String> columns,
    List<String> where) {
  private static final Map<Column, String> WALINE =
      Map.of(Column.VIEWS, "time", Column.LIKES, "reaction0");
  private static final List<Product> KNOWN =
      List.of(
          new Product(
              "Umami",
              ImportType.VIEWS,
              List.of("website_id", "url_path", "event_type"),
              Map.of(),
              List.of("event_type=1")),
          new Product(
              "Plausible",
              ImportType.COUNTS,
              List.of("name", "visitors", "pageviews", "bounce_rate"),
              Map.of(Column.CONTENT, "name"),
              List.of()),
          new Product("Waline", ImportType.COUNTS, List.of("Waline export"), WALINE, List.of()),
          new Product(
              "Waline", ImportType.COUNTS, List.of("url", "time", "reaction0"), WALINE, List.of()));

  /** One that says nothing, if the table is no product's. */
  static Product of(Sample sample, ImportType type) {
    Product found =
        KNOWN.stream()
            .filter(
                product ->
                    product.signs.stream()
                        .allMatch(
                            sign ->
                                sign.equals(sample.table().format()) || sample.place(sign) >= 0))
            .findFirst()
            .orElse(new Product("", type, List.of(), Map.of(), List.of()));
    if (found.type != type) {
      throw Problem.invalid(
          "this is an export of %s, which 'import %s' reads".formatted(found.name, found.type));
    }
    return found;
  }
}
