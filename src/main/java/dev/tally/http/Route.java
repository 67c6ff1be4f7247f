package dev.tally.http;

import com.google.common.base.Splitter;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.stream.Stream;

/**
 * An operation's path, matched segment by segment. A router would try a regex per route, and would
 * resolve the dots in an id such as {@code ..}.
 */
record Route(Operation operation, HttpMethod method, List<String> segments) {
  static final List<Route> ALL = Stream.of(Operation.values()).map(Route::of).toList();

  private static Route of(Operation operation) {
    return new Route(
        operation,
        HttpMethod.valueOf(operation.method()),
        Splitter.on('/').splitToList(operation.path()));
  }

  boolean takes(HttpMethod asked) {
    return method.equals(asked.equals(HttpMethod.HEAD) ? HttpMethod.GET : asked);
  }

  boolean matches(String path) {
    int start = 0;
    for (int i = 0; i < segments.size(); i++) {
      String segment = segments.get(i);
      int end = Urls.indexOf(path, '/', start, path.length());
      if (start > path.length()
          || !(isParameter(segment)
              || (end - start == segment.length() && path.startsWith(segment, start)))) {
        return false;
      }
      start = end + 1;
    }
    return start > path.length();
  }

  /** The path's parameters, but for those where a dash defers to the query. */
  Fields fields(String path, Fields query) {
    Fields fields = new Fields();
    int start = 0;
    for (int i = 0; i < segments.size(); i++) {
      String segment = segments.get(i);
      int end = Urls.indexOf(path, '/', start, path.length());
      if (isParameter(segment)) {
        String name = segment.substring(1, segment.length() - 1);
        boolean dash = end - start == 1 && path.charAt(start) == '-';
        if (!(dash && query.has(name))) {
          fields.add(name, Urls.decode(name, path, start, end, false));
        }
      }
      start = end + 1;
    }
    return fields;
  }

  private static boolean isParameter(String segment) {
    return segment.startsWith("{");
  }
}
