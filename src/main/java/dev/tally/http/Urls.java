package dev.tally.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.api.Fields;
import dev.tally.model.Problem;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Set;

/**
 * Decodes paths and queries strictly. A lenient decoder turns every invalid byte into U+FFFD, and
 * different ids would become one.
 */
public final class Urls {
  private Urls() {}

  /** Refuses a parameter that the route does not know, which would otherwise seem to apply. */
  public static Fields query(HttpServerRequest request, Set<String> known) {
    Fields query = query(request);
    query.refuseOthers("parameter", known);
    return query;
  }

  /** The query of a read that is no operation. Only {@code id} may repeat. */
  public static Fields readQuery(HttpServerRequest request, String... known) {
    return query(request, Set.of(known))
        .dropEmpty(any -> true)
        .refuseRepeats(name -> !name.equals("id"));
  }

  /** Leaves out names that begin with an underscore, with which clients get past caches. */
  public static Fields query(HttpServerRequest request) {
    Fields fields = new Fields();
    String query = request.query();
    for (int start = 0, end; query != null && start < query.length(); start = end + 1) {
      end = indexOf(query, '&', start, query.length());
      int equals = indexOf(query, '=', start, end);
      String name = decode("a parameter's name", query, start, equals, true);
      if (start < end && !name.startsWith("_")) {
        fields.add(name, decode(name, query, Math.min(equals + 1, end), end, true));
      }
    }
    return fields;
  }

  /** The first such character from {@code start}, or else {@code end}. */
  static int indexOf(String text, char wanted, int start, int end) {
    int at = start;
    while (at < end && text.charAt(at) != wanted) {
      at++;
    }
    return at;
  }

  /** The request line arrives as one character per byte. A plus is a space only in a query. */
  static String decode(String name, String text, int start, int end, boolean inQuery) {
    int plain = start;
    while (plain < end
        && text.charAt(plain) != '%'
        && text.charAt(plain) != '+'
        && text.charAt(plain) < 0x80) {
      plain++;
    }
    if (plain == end) {
      return text.substring(start, end);
    }
    ByteBuffer bytes = ByteBuffer.allocate(end - start);
    try {
      for (int at = start; at < end; at++) {
        char c = text.charAt(at);
        if (c != '%') {
          bytes.put((byte) (c == '+' && inQuery ? ' ' : c));
        } else if (at + 2 < end) {
          bytes.put((byte) HexFormat.fromHexDigits(text, at + 1, at + 3));
          at += 2;
        } else {
          throw undecodable(name);
        }
      }
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw undecodable(name);
    }
  }

  private static Problem undecodable(String name) {
    return Problem.invalid(name + " must be percent-encoded UTF-8");
  }
}
