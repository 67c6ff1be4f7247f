package dev.tally.browser;

import dev.tally.testing.Child;
import dev.tally.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** An nginx that serves a Tally under /tally/, set up as the manual says. */
final class Nginx extends Child {
  /** Where it calls from, so that Tally can tell it from a browser on 127.0.0.1. */
  static final String SOURCE = "127.0.0.2";

  Nginx(String upstream) throws IOException {
    super(Programs.require("nginx"));
    Files.writeString(
        folder().resolve("nginx.conf"),
        """
      daemon off;
      master_process off;
      pid nginx.pid;
      events {}
      http {
        access_log off;
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
        server {
          listen %s;
          location /tally/ {
            proxy_pass %s/;
            proxy_bind %s;
            proxy_http_version 1.1;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
          }
        }
      }
      """
            .formatted(address(), upstream, SOURCE));
    start();
  }

  String url() {
    return "http://" + address() + "/tally";
  }

  @Override
  protected List<String> command() {
    return List.of("nginx", "-p", folder().toString(), "-e", "stderr", "-c", "nginx.conf");
  }
}
