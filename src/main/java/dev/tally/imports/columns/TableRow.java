package dev.tally.imports.columns;

import dev.tally.config.TrustedProxies;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Line;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A row whose cells have meanings. A column at several places is their cells, joined by a colon.
 */
public record TableRow(Cells cells, Map<Column, List<Integer>> places, Target target) {
  /** How much of a request's target the content is. */
  public enum Target {
    WHOLE,
    /** A server's path, in which ? and # were once escaped. */
    PATH,
    /** As nginx's $uri, in which % was too. */
    DECODED_PATH
  }

  public long line() {
    return cells.line();
  }

  public boolean has(Column column) {
    return places.containsKey(column);
  }

  /** The cell, which is empty if the table has no such column. */
  public String get(Column column) {
    List<Integer> parts = places.get(column);
    if (parts == null || parts.size() == 1) {
      return parts == null ? "" : cells.get(parts.get(0));
    }
    List<String> texts = parts.stream().map(cells::get).toList();
    return texts.contains("") ? "" : String.join(":", texts);
  }

  /** A cell that is sent as it stands, and so must have been decoded without loss. */
  public String text(Column column) {
    return sound(column, get(column));
  }

  public String required(Column column) {
    String text = column.equals(Column.CONTENT) ? sound(column, content()) : text(column);
    if (text.isEmpty()) {
      throw new BadLine("no " + column.name(), "");
    }
    return text;
  }

  /** The content with its query, which some files keep apart; or else the request's target. */
  String content() {
    if (!has(Column.CONTENT)) {
      String request = get(Column.REQUEST);
      int start = request.indexOf(' ') + 1;
      int protocol = request.lastIndexOf(" HTTP/");
      return request.substring(start, protocol < start ? request.length() : protocol).strip();
    }
    String content = get(Column.CONTENT);
    String query = get(Column.QUERY);
    if (target != Target.WHOLE && !repeatsQuery()) {
      content = target == Target.DECODED_PATH ? content.replace("%", "%25") : content;
      content = content.replace("?", "%3F").replace("#", "%23");
    }
    return query.isEmpty() || query.equals("-") || content.isEmpty() || content.contains("?")
        ? content
        : content + (query.startsWith("?") ? "" : "?") + query;
  }

  /** The address that the live routes would take, as they spell it. A name stays as it is. */
  public String client() {
    String peer = get(Column.IP);
    String forwarded = get(Column.FORWARDED);
    if (forwarded.isEmpty() && peer.indexOf(':') < 0) {
      return peer;
    }
    // A proxy on a local socket has no address.
    InetAddress address =
        peer.isEmpty() || peer.equals("unix:")
            ? InetAddress.getLoopbackAddress()
            : TrustedProxies.address(peer);
    return address == null
        ? peer
        : TrustedProxies.PRIVATE.client(address, List.of(forwarded)).getHostAddress();
  }

  /** Some logs give the whole target under a path's name, and its query once more. */
  boolean repeatsQuery() {
    return !get(Column.QUERY).isEmpty() && get(Column.CONTENT).endsWith("?" + get(Column.QUERY));
  }

  /** The date and the time of day, which some tables keep apart. */
  public String moment() {
    String date = get(Column.DATE);
    String time = get(Column.TIME);
    if (time.isEmpty()) {
      return date;
    }
    return !date.isEmpty() && isTimeOfDay(time) ? date + " " + time : time;
  }

  static boolean isTimeOfDay(String cell) {
    return cell.indexOf(':') == 1 || cell.indexOf(':') == 2;
  }

  /** The cells that mean something, in the file's order. */
  public List<String> meant() {
    List<String> meant = new ArrayList<>(places.size());
    for (List<Integer> parts : places.values()) {
      for (int i = 0; i < parts.size(); i++) {
        meant.add(cells.get(parts.get(i)));
      }
    }
    return meant;
  }

  private static String sound(Column column, String text) {
    if (text.indexOf(Line.UNDECODABLE) >= 0) {
      throw BadLine.undecodable(text);
    } else if (text.startsWith(Cells.LIST) && !column.equals(Column.TAGS)) {
      throw new BadLine("the " + column.name() + " is not text or a number", text.substring(1));
    }
    return text;
  }
}
