package dev.tally.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.Ports;
import dev.tally.testing.Programs;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both stores ask for a password, over TLS with a certificate for 127.0.0.1 alone. */
class SecuredStoresIT extends Rig {
  private static final String PASSWORD = "hunter2+/:@%,x";
  private static final String ESCAPED = URLEncoder.encode(PASSWORD, UTF_8);

  @TempDir Path folder;
  private String redisUrl;
  private String mongoUrl;

  @BeforeEach
  void startSecuredStores() throws IOException {
    String key = file("key.pem");
    String certificate = file("certificate.pem");
    Programs.run(
        Programs.require("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "2",
        "-subj",
        "/CN=store",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        key,
        "-out",
        certificate);
    Programs.run(
        Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
        "-importcert",
        "-noprompt",
        "-file",
        certificate,
        "-keystore",
        file("trust.p12"),
        "-storepass",
        "changeit");
    Files.writeString(
        Path.of(file("both.pem")),
        Files.readString(Path.of(key)) + Files.readString(Path.of(certificate)));

    int tlsPort = Ports.free();
    redis(
        "--tls-port",
        "" + tlsPort,
        "--tls-auth-clients",
        "no",
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--requirepass",
        "another",
        "--user",
        "tally",
        "on",
        ">" + PASSWORD,
        "~tally:*",
        "+@all",
        "-@dangerous",
        "+info");
    redisUrl = "rediss://tally:" + ESCAPED + "@127.0.0.1:" + tlsPort;

    MongoProcess mongo =
        mongod(
            "--auth",
            "--tlsMode",
            "preferTLS",
            "--tlsAllowConnectionsWithoutCertificates",
            "--tlsCertificateKeyFile",
            file("both.pem"),
            "--tlsCAFile",
            certificate);
    JsonObject role = JsonObject.of("role", "readWrite", "db", "tally");
    admin(mongo, JsonObject.of("createUser", "root", "pwd", "root", "roles", List.of("root")));
    MongoClient.create(
            vertx,
            JsonObject.of("connection_string", "mongodb://root:root@" + mongo.address() + "/admin"))
        .runCommand(
            "createUser",
            JsonObject.of("createUser", "tally", "pwd", PASSWORD, "roles", List.of(role)))
        .await();
    mongoUrl =
        "mongodb://tally:" + ESCAPED + "@" + mongo.address() + "/tally?authSource=admin&tls=true";
  }

  @Test
  void aNodeCountsThroughPasswordsAndTls() {
    TallyProcess node = trusting(redisUrl, mongoUrl);

    load(node).finishAndAudit();

    assertThat(node.log()).doesNotContain("hunter2");
  }

  @Test
  @FullFormOnly
  void aWrongPasswordStopsTheStartAndIsNotPrinted() {
    assertThat(refusalOf(trusting(redisUrl.replace("hunter2", "hunter3"), mongoUrl)))
        .contains("Redis", "WRONGPASS")
        .doesNotContain("hunter");
    assertThat(refusalOf(trusting(redisUrl, mongoUrl.replace("hunter2", "hunter3"))))
        .contains("MongoDB")
        .containsIgnoringCase("authenticat")
        .doesNotContain("hunter");
  }

  @Test
  @FullFormOnly
  void aCertificateThatIsUnknownOrForAnotherHostStopsTheStart() {
    String plainMongo = mongoUrl.replace("tls=true", "tls=false");
    List<TallyProcess> nodes =
        List.of(
            node().stores(redisUrl, plainMongo),
            node().stores(redis().url(), mongoUrl),
            trusting(redisUrl.replace("127.0.0.1", "localhost"), mongoUrl),
            trusting(redisUrl, mongoUrl.replace("127.0.0.1", "localhost")));

    for (TallyProcess node : nodes) {
      assertThat(refusalOf(node))
          .containsPattern("SSL|TLS|[Cc]ertificat|name matching")
          .doesNotContain("hunter");
    }
  }

  private TallyProcess trusting(String redis, String mongo) {
    return node()
        .stores(redis, mongo)
        .javaFlags(
            "-Djavax.net.ssl.trustStore=" + file("trust.p12"),
            "-Djavax.net.ssl.trustStorePassword=changeit");
  }

  private String file(String name) {
    return folder.resolve(name).toString();
  }
}
