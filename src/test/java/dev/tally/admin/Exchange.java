package dev.tally.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.testing.TestTally;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** One request on a socket of its own, which a test can stall or break off in either direction. */
final class Exchange implements AutoCloseable {
  private final Socket socket = new Socket();
  private final BufferedReader answer;

  Exchange(TestTally tally, String request, String body) throws IOException {
    URI url = URI.create(tally.url());
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
    answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    send(
        "%s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
            .formatted(request, TestTally.KEY, body.getBytes(UTF_8).length));
  }

  void send(String part) throws IOException {
    socket.getOutputStream().write(part.getBytes(UTF_8));
  }

  String statusLine() throws IOException {
    return answer.readLine();
  }

  void skipPast(String text) throws IOException {
    String line;
    do {
      line = answer.readLine();
    } while (!line.contains(text));
  }

  /** What follows the status line, with its chunks' sizes, until the connection ends. */
  String rest() {
    StringBuilder text = new StringBuilder();
    try {
      for (String line = answer.readLine(); line != null; line = answer.readLine()) {
        text.append(line).append('\n');
      }
    } catch (IOException e) {
      text.append(e);
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
