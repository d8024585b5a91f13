package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import multiverse.tests.harness.Beans;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** SIGTERM while another program holds the database's write lock. */
class ShutdownTest {
  @AutoClose private final ScratchWorld world = new ScratchWorld().set("save_interval", 3600);

  private Connection lockDatabase() throws SQLException {
    Connection connection =
        DriverManager.getConnection("jdbc:sqlite:" + world.var().resolve("db/sampleworld.db"));
    connection.createStatement().execute("BEGIN IMMEDIATE");
    return connection;
  }

  private Run startInForeground() {
    return world.multiverse("start", "--foreground").awaitOutput("world is ready");
  }

  @Test
  void fiveHundredChangedCharactersSurviveASlowStore() throws Exception {
    Run server = startInForeground();
    List<BlockingClient> visitors = new ArrayList<>();
    for (int account = 1; account <= 500; account++) {
      BlockingClient visitor = BlockingClient.enter(world, account);
      visitor.teleport(account * 3000, 500_000);
      visitors.add(visitor);
    }
    Beans beans = world.beans("world");
    try (Connection lock = lockDatabase()) {
      Run.signal(server.pid(), "TERM");
      Run.eventually(
          () ->
              assertThat(beans.count("plugin=WorldManager", "SaveQueueDepth"))
                  .as("the characters, and any mob with a persistent property")
                  .isGreaterThanOrEqualTo(500));
      assertThat(server.isAlive()).isTrue();
    }
    server.succeeds();
    for (BlockingClient visitor : visitors) {
      visitor.close();
    }

    startInForeground();
    for (int account = 1; account <= 500; account++) {
      try (BlockingClient visitor = BlockingClient.enter(world, account)) {
        assertThat(visitor.welcome().getMotion().getXMm()).isEqualTo(account * 3000);
      }
    }
  }

  @Test
  void aSaveThatHangsEndsByTheDeadlineAndIsNamed() throws Exception {
    world.set("shutdown_timeout", 2);
    Run server = startInForeground();
    try (BlockingClient visitor = BlockingClient.enter(world, 42);
        Connection lock = lockDatabase()) {
      visitor.teleport(1000, 2000);
      assertThat(world.multiverse("stop").exitsWith(1))
          .contains("after 2.0 s", "not saved: Visitor 42");
      assertThat(server.exitsWith(1)).contains("not saved: Visitor 42");
    }
  }
}
