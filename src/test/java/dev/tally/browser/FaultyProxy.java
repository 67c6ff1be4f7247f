package dev.tally.browser;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A proxy between a browser and a Tally that delays, drops and answers 502. A fault applies to the
 * requests whose line, such as {@code PUT /public/like?id=7}, holds its text; the newest one wins.
 */
final class FaultyProxy implements AutoCloseable {
  private record Fault(String text, Function<HttpServerRequest, Future<?>> serve) {}

  private static final int NGINX_LINE_BYTES = 8192;

  private final Vertx vertx = Vertx.vertx();
  private final HttpClient client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(100));
  private final HttpServer server;
  private final Supplier<String> upstream;
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Set<HttpServerRequest> open = ConcurrentHashMap.newKeySet();
  private volatile Promise<Void> healed = Promise.promise();

  /**
   * @param upstream asked at each request, since a Tally restarts on another port
   */
  FaultyProxy(Supplier<String> upstream) {
    this.upstream = upstream;
    server =
        vertx
            .createHttpServer(new HttpServerOptions().setMaxInitialLineLength(NGINX_LINE_BYTES))
            .requestHandler(this::serve)
            .listen(0, "127.0.0.1")
            .await();
  }

  String url() {
    return "http://127.0.0.1:" + server.actualPort();
  }

  /** The lines so far that hold the text. */
  List<String> requests(String text) {
    return lines.stream().filter(line -> line.contains(text)).toList();
  }

  /** As on a slow link, a request whose sender hangs up meanwhile never arrives. */
  void delay(String text, Duration delay) {
    add(text, request -> vertx.timer(delay).compose(due -> pass(request)));
  }

  /** A delay that lasts until {@link #heal}. */
  void hold(String text) {
    Future<Void> until = healed.future();
    add(text, request -> until.compose(due -> pass(request)));
  }

  /** The request arrives at once, and its answer at {@link #heal}. */
  void holdAnswers(String text) {
    Future<Void> until = healed.future();
    add(
        text,
        request ->
            forward(request).compose(answer -> until.compose(due -> relay(request, answer))));
  }

  /** Also breaks off those that are under way, such as streams. */
  void drop(String text) {
    add(text, request -> request.connection().close());
    breakOff(text);
  }

  /** The request arrives, and its answer is lost. */
  void dropAnswers(String text) {
    add(text, request -> forward(request).compose(answer -> request.connection().close()));
  }

  /** As nginx does while Tally restarts: with a page of its own, and no CORS headers. */
  void answer502(String text) {
    add(text, request -> request.response().setStatusCode(502).end("<h1>Bad Gateway</h1>"));
    breakOff(text);
  }

  /** Ends all faults, and lets go of what is held. */
  void heal() {
    faults.clear();
    Promise<Void> held = healed;
    healed = Promise.promise();
    held.complete();
  }

  /** Heals, and forgets the requests so far. */
  void reset() {
    heal();
    lines.clear();
  }

  private void add(String text, Function<HttpServerRequest, Future<?>> serve) {
    faults.add(0, new Fault(text, serve));
  }

  private void breakOff(String text) {
    open.stream()
        .filter(request -> line(request).contains(text))
        .forEach(request -> request.connection().close());
  }

  private static String line(HttpServerRequest request) {
    return request.method() + " " + request.uri();
  }

  private void serve(HttpServerRequest request) {
    request.pause();
    request.connection().exceptionHandler(hungUp -> {});
    open.add(request);
    faults.stream()
        .filter(fault -> line(request).contains(fault.text()))
        .findFirst()
        .map(Fault::serve)
        .orElse(this::pass)
        .apply(request)
        .onFailure(broken -> request.connection().close())
        .onComplete(done -> open.remove(request));
    lines.add(line(request));
  }

  private Future<?> pass(HttpServerRequest request) {
    return request.response().closed()
        ? Future.succeededFuture()
        : forward(request).compose(answer -> relay(request, answer));
  }

  private Future<HttpClientResponse> forward(HttpServerRequest request) {
    RequestOptions options =
        new RequestOptions()
            .setMethod(request.method())
            .setAbsoluteURI(upstream.get() + request.uri())
            .setHeaders(request.headers());
    return request
        .resume()
        .body()
        .compose(
            body ->
                client
                    .request(options)
                    .compose(
                        sent ->
                            sent.exceptionHandler(hungUp -> {})
                                .send(body)
                                .map(HttpClientResponse::pause)));
  }

  private static Future<?> relay(HttpServerRequest request, HttpClientResponse answer) {
    HttpServerResponse response = request.response().setStatusCode(answer.statusCode());
    response.headers().addAll(answer.headers());
    response.closeHandler(gone -> answer.request().connection().close());
    return answer
        .exceptionHandler(broken -> {})
        .handler(response::write)
        .resume()
        .end()
        .compose(whole -> response.end());
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
