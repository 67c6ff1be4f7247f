package dev.tally.http;

import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.parsetools.RecordParser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A request body of any length, read as lines and no faster than they are used. */
final class StreamedBody {
  private final HttpServerRequest request;
  private final Function<List<byte[]>, Future<Void>> reader;
  private final RecordParser parser = RecordParser.newDelimited("\n");
  private final Promise<Void> read = Promise.promise();
  private List<byte[]> lines = new ArrayList<>();
  private Future<Void> used = Future.succeededFuture();
  private boolean midLine;

  private StreamedBody(HttpServerRequest request, Function<List<byte[]>, Future<Void>> reader) {
    this.request = request;
    this.reader = reader;
  }

  /**
   * After a failure the rest is read and dropped: many clients listen only once they have sent it.
   */
  static Future<Void> read(
      HttpServerRequest request, int maxLineBytes, Function<List<byte[]>, Future<Void>> reader) {
    if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      request.response().writeContinue();
    }
    StreamedBody upload = new StreamedBody(request, reader);
    Problem tooLong = new Problem(413, "a line must be at most " + maxLineBytes + " bytes");
    upload
        .parser
        .maxRecordSize(maxLineBytes)
        .exceptionHandler(failure -> upload.read.tryFail(tooLong))
        .handler(line -> upload.lines.add(withoutReturn(line)));
    request
        .handler(upload::add)
        .endHandler(end -> upload.end())
        .exceptionHandler(failure -> upload.read.tryFail(Problem.invalid("the body ended early")));
    return upload.read.future();
  }

  /** Windows may have added one to the line feed. */
  private static byte[] withoutReturn(Buffer line) {
    int end = line.length();
    return line.getBytes(0, end > 0 && line.getByte(end - 1) == '\r' ? end - 1 : end);
  }

  private void add(Buffer part) {
    if (read.future().isComplete() || part.length() == 0) {
      return;
    }
    midLine = part.getByte(part.length() - 1) != '\n';
    parser.handle(part);
    List<byte[]> some = lines;
    lines = new ArrayList<>();
    request.pause();
    used = used.compose(ready -> reader.apply(some)).onFailure(read::tryFail);
    used.onComplete(done -> request.resume());
  }

  private void end() {
    if (midLine) {
      add(Buffer.buffer("\n"));
    }
    used.onSuccess(read::tryComplete);
  }
}
