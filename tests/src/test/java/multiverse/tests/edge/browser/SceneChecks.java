package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import multiverse.geometry.Point;
import multiverse.simpleclient.walk.Walker;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The view in three dimensions, which needs a Chromium of its own. */
abstract class SceneChecks extends PageChecks {
  @Test
  void opensOnTheLivingWorldAndThenPlaysInIt() throws IOException {
    try (Browser webGl = new Browser("about:blank", true)) {
      webGl.open(Browser.addressOf(world));
      webGl.awaitDrawnAt(bot.oid(), bot.position());
      webGl.awaitText("#labels", BOT_NAME);
      new Walker(bot).walkTo(new Point(-10, 0, 10), 7).join();
      webGl.awaitDrawnAt(bot.oid(), bot.position());
      assertThat(shareOfGreen(webGl.screenshot())).as("grass and trees").isBetween(0.3, 0.9);

      long oid = webGl.play(2, "Walker");
      Point start = seenByBot(oid);
      webGl.awaitDrawnAt(oid, start);
      webGl.actions().keyDown("w").perform();
      eventually(
          () -> assertThat(seenByBot(oid).z()).as("ahead of the camera").isLessThan(start.z() - 2));
      webGl.actions().keyUp("w").perform();
      Point stopped = awaitStop(oid);
      webGl.awaitDrawnAt(oid, stopped);

      webGl.actions().moveToElement(webGl.find("#view"), 150, 0).click().perform();
      eventually(
          () ->
              assertThat(seenByBot(oid).x())
                  .as("to the camera's right")
                  .isGreaterThan(stopped.x() + 3));
      webGl.awaitDrawnAt(oid, awaitStop(oid));
      Point before = seenByBot(oid);
      webGl.say("/slow");
      webGl.awaitDrawnAt(oid, new Point(before.x() + 10, 0, before.z()));
      webGl.find("#chat-input").sendKeys(Keys.ESCAPE);
      webGl.actions().keyDown("w").perform();
      eventually(
          () ->
              assertThat(bot.see(oid).orElseThrow().trajectory().speedMPerS())
                  .as("the slowed pace")
                  .isBetween(1.99, 2.0));
      webGl.actions().keyUp("w").perform();

      assertThatFingersTurnAndZoomTheCamera(webGl);

      webGl.openPanel("character");
      webGl.find("#leave").click();
      eventually(() -> assertThat(bot.see(oid)).isEmpty());
    }
  }

  private static void assertThatFingersTurnAndZoomTheCamera(Browser webGl) {
    Screen phone = Screen.phone(webGl, 360, 640);
    double yaw = webGl.number("return world.lens.yaw;");
    phone.drag(List.of(new Screen.Pixel(100, 300)), List.of(new Screen.Pixel(200, 300)));
    eventually(
        () ->
            assertThat(Math.abs(webGl.number("return world.lens.yaw;") - yaw)).isGreaterThan(0.5));
    eventually(
        () ->
            assertThat(
                    webGl.run(
                        """
                        const { x, z } = world.lens.focus;
                        const [head, feet] = [2.35, 0].map((y) => world.lens.project({ x, y, z }).y / innerHeight);
                        return head > arguments[0] && feet < arguments[1] && feet - head > 0.05;
                        """,
                        Screen.CHARACTER_TOP,
                        Screen.CHARACTER_BOTTOM))
                .as("the character is where the tests of the layout leave room for it")
                .isEqualTo(true));
    double distanceM = webGl.number("return world.lens.distanceM;");
    phone.drag(
        List.of(new Screen.Pixel(160, 300), new Screen.Pixel(200, 300)),
        List.of(new Screen.Pixel(120, 300), new Screen.Pixel(240, 300)));
    assertThat(webGl.number("return world.lens.distanceM;")).isLessThan(0.8 * distanceM);
  }

  private static double shareOfGreen(BufferedImage image) {
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    return (double)
            Arrays.stream(pixels)
                .mapToObj(Color::new)
                .filter(
                    colour ->
                        colour.getGreen() > colour.getRed()
                            && colour.getGreen() > colour.getBlue() + 20)
                .count()
        / pixels.length;
  }
}
