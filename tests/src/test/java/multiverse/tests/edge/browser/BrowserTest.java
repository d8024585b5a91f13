package multiverse.tests.edge.browser;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/**
 * The page against a world in one process. The topics are nested so that they share the world and
 * one Chromium, which take longer to start than most of the tests take to run.
 */
class BrowserTest {
  @BeforeAll
  static void start() {
    PageChecks.startWorldAndBrowser();
  }

  @AfterAll
  static void stop() throws IOException {
    PageChecks.stopWorldAndBrowser();
  }

  @Nested
  class Scene extends SceneChecks {}

  @Nested
  class Combat extends CombatChecks {}

  @Nested
  class Talk extends ChatChecks {}

  @Nested
  class Trading extends TradeChecks {}

  @Nested
  class Social extends SocialChecks {}

  @Nested
  class Watch extends WatchChecks {}

  @Nested
  class Link extends LinkChecks {}

  @Nested
  class Layout extends LayoutChecks {}

  @Nested
  class Touch extends TouchChecks {}

  @Nested
  class Bots extends BotChecks {}
}
