package dev.tally.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.journal.Marks;
import dev.tally.model.Problem;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFolderTest {
  private final Vertx vertx = Vertx.vertx();
  @TempDir Path folder;
  private long field;

  @BeforeEach
  void openAndClose() {
    Sqlite.open(vertx, folder).await().closer().get().await();
  }

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "empty", "without tables"})
  void aJournalWithoutItsStoreIsRefusedUntilTheStoreIsBack(String state) throws Exception {
    Path store = folder.resolve("store.db");
    byte[] kept = Files.readAllBytes(store);
    Files.delete(store);
    if (state.equals("empty")) {
      Files.createFile(store);
    } else if (state.equals("without tables")) {
      database(Database.Role.WRITER).close().await();
    }

    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(this::openAndClose).hasMessageContainingAll("store.db", "Put it back");
    }

    Files.write(store, kept);
    openAndClose();
  }

  @Test
  void aSpaceThatIsFullOfMarksLeavesRoomForTheOthers() throws Exception {
    Database journal = database(Database.Role.JOURNAL);
    MarkLog marks = marks(journal, "a", "b", "c");
    assertThat(fill(marks, "a")).isEqualTo(700);
    assertThat(fill(marks, "b")).isEqualTo(80);

    MarkLog replayed = marks(journal, "a", "b", "c");
    assertThat(fill(replayed, "a")).isZero();
    assertThat(fill(replayed, "c")).isEqualTo(10);
    replayed.drop("a", Long.MAX_VALUE);
    assertThat(fill(replayed, "a")).isEqualTo(620);
    journal.close().await();
  }

  @Test
  void aLoneSpaceHasAllTheRoomAndAnUndoneTrialTakesNone() throws Exception {
    Database journal = database(Database.Role.JOURNAL);
    MarkLog marks = marks(journal, "a");
    MarkLog.Trial undone = marks.new Trial("a", tenMarks());
    undone.run();
    undone.undo();

    assertThat(fill(marks, "a")).isEqualTo(800);
    journal.close().await();
  }

  @Test
  void anErrorOnADatabasesThreadReachesItsCaller()
      throws SQLException, IOException, TimeoutException {
    Database journal = database(Database.Role.JOURNAL);
    Database.Work<Void> overflow =
        () -> {
          throw new StackOverflowError();
        };

    assertThatThrownBy(() -> journal.run(overflow).await(Duration.ofSeconds(20)))
        .isInstanceOf(StackOverflowError.class);
    journal.close().await(Duration.ofSeconds(20));
  }

  private Database database(Database.Role role) throws SQLException, IOException {
    return new Database(vertx.getOrCreateContext(), folder, role);
  }

  private static MarkLog marks(Database journal, String... spaces) throws SQLException {
    MarkLog marks = new MarkLog(journal, 800);
    for (String space : spaces) {
      marks.expect(space);
    }
    return marks;
  }

  /** Gives how many marks the space could add. */
  private int fill(MarkLog marks, String space) throws SQLException {
    for (int added = 0; ; added += 10) {
      try {
        marks.new Trial(space, tenMarks()).run();
      } catch (Problem full) {
        assertThat(full.status()).isEqualTo(503);
        return added;
      }
    }
  }

  private Marks tenMarks() {
    Marks marks = new Marks(1, 10);
    for (int i = 0; i < 10; i++) {
      marks.add("day", ++field, 1, Marks.NOTHING, Marks.NOTHING);
    }
    return marks;
  }
}
