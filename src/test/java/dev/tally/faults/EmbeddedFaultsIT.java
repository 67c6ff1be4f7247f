package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tally.testing.Programs;
import dev.tally.testing.TallyProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class EmbeddedFaultsIT extends Rig {
  private static final int DISK_BYTES = 64 << 20;

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskRefusesWritesUntilThereIsRoomAgain() throws IOException, InterruptedException {
    assumeTrue(
        new ProcessBuilder(Programs.require("unshare"), "-rm", "true").start().waitFor() == 0,
        "a small disk needs a mount namespace");
    // The disk exists only in the node's own mount namespace, and goes with the process.
    String mount = "mkdir data && mount -t tmpfs -o size=" + DISK_BYTES + " tmpfs data";
    TallyProcess node = node().under("unshare", "-rm", "sh", "-c", mount + " && exec \"$@\"", "sh");
    Load load = load(node);
    Path ballast = Path.of("/proc/" + node.pid() + "/cwd/data/ballast");

    for (int round = 0; round < Form.pick(1, 5); round++) {
      assertThatIOException().isThrownBy(() -> Files.write(ballast, new byte[DISK_BYTES]));
      // The files may have room inside them for some more writes.
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> caller.call(node, "POST /v1/contents/other/views"), reply -> !reply.isOk())
          .assertPromptRefusal();
      pause(1_000);
      assertThat(caller.call(node, "GET /v1/totals").json().getLong("views")).isPositive();

      Files.delete(ballast);
      load.awaitProgress();
    }
    load.finishAndAudit();
  }

  @Test
  void aSecondProcessOnTheFolderIsRefusedAndHarmsNothing() {
    TallyProcess first = node();
    Load load = load(first);
    String data = first.folder().resolve("data").toString();

    assertThat(refusalOf(node().set("TALLY_DATA", data)))
        .contains(data)
        .containsIgnoringCase("another");

    load.finishAndAudit();
  }

  @Test
  void aStoreInANewerFormatIsRefused() throws SQLException {
    TallyProcess node = start(node());
    node.terminate();
    execute(node, "store.db", "PRAGMA user_version = 999");

    assertThat(refusalOf(node)).contains("format", "999");
  }

  @Test
  void aStartOnDamagedFilesSaysWhatItCannotRead() throws SQLException {
    TallyProcess node = start(node().set("TALLY_FLUSH_INTERVAL", "10m"));
    caller.insist(node, "POST /v1/contents/post/views?user=ann");
    node.kill();

    // The entry itself can be decoded; it fails only when it is counted.
    execute(node, "journal.db", "UPDATE entries SET report = x''");
    node.start();
    assertThat(node.log()).contains("Space default", "cannot be read");
    caller.call(node, "POST /v1/contents/post/views").assertPromptRefusal();
    node.kill();

    execute(node, "store.db", "UPDATE heads SET head = substr(head, 1, 5)");
    assertThat(refusalOf(node)).contains("cannot read the head of space default");
  }

  private static void execute(TallyProcess node, String file, String sql) throws SQLException {
    Path path = node.folder().resolve("data").resolve(file);
    try (var database = DriverManager.getConnection("jdbc:sqlite:" + path);
        var statement = database.createStatement()) {
      statement.execute(sql);
    }
  }
}
