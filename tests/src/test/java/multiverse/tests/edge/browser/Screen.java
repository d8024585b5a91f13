package multiverse.tests.edge.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives a browser's tab the size of a phone or a window, touches it, and checks its layout. */
public final class Screen {
  /** The band of the screen's height in which the camera has the player's character. */
  static final double CHARACTER_TOP = 0.425;

  static final double CHARACTER_BOTTOM = 0.565;
  private static final int FINGER_PX = 40;

  public record Pixel(double x, double y) {}

  private final Browser browser;
  private final String size;
  private final boolean touch;

  private Screen(Browser browser, int width, int height, boolean touch) {
    this.browser = browser;
    this.size = width + " by " + height;
    this.touch = touch;
    browser.devTools(
        "Emulation.setTouchEmulationEnabled", Map.of("enabled", touch, "maxTouchPoints", 5));
    browser.devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", touch));
    eventually(
        () ->
            assertThat(
                    browser.run(
                        "return `${innerWidth} by ${innerHeight} ${matchMedia('(pointer: coarse)').matches}`;"))
                .isEqualTo(size + " " + touch));
  }

  public static Screen phone(Browser browser, int width, int height) {
    return new Screen(browser, width, height, true);
  }

  static Screen window(Browser browser, int width, int height) {
    return new Screen(browser, width, height, false);
  }

  /** What is covered, cut off or too small for a finger. */
  public List<String> faults() {
    try {
      String script =
          Resources.toString(Resources.getResource(Screen.class, "layout-faults.js"), UTF_8);
      return ((List<?>) browser.run(script, touch ? FINGER_PX : 0, CHARACTER_TOP, CHARACTER_BOTTOM))
          .stream().map(String::valueOf).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until it is shown and works. The tap lands on whatever is on top there. */
  public void tap(String selector) {
    tap(middleOf(selector));
  }

  void tap(Pixel pixel) {
    touch("touchStart", List.of(pixel));
    touch("touchEnd", List.of());
  }

  public void type(String selector, String text) {
    tap(selector);
    eventually(
        () ->
            assertThat(
                    browser.run("return document.activeElement.matches(arguments[0]);", selector))
                .isEqualTo(true));
    browser.devTools("Input.insertText", Map.of("text", text));
  }

  void drag(List<Pixel> from, List<Pixel> to) {
    touch("touchStart", from);
    touch("touchMove", to);
    touch("touchEnd", List.of());
  }

  /** {@code fingers} are all that are down from now on, each always at the same index. */
  void touch(String type, List<Pixel> fingers) {
    List<Map<String, Object>> points =
        IntStream.range(0, fingers.size())
            .mapToObj(
                i ->
                    Map.<String, Object>of(
                        "id", i, "x", fingers.get(i).x(), "y", fingers.get(i).y()))
            .toList();
    browser.devTools("Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", points));
  }

  Pixel middleOf(String selector) {
    List<?> xy =
        (List<?>)
            browser.run(
                """
                const [control] = arguments;
                control.scrollIntoView({ block: 'nearest' });
                const { x, y, width, height } = control.getBoundingClientRect();
                return [x + width / 2, y + height / 2];
                """,
                browser.findEnabled(selector));
    return new Pixel(((Number) xy.get(0)).doubleValue(), ((Number) xy.get(1)).doubleValue());
  }

  @Override
  public String toString() {
    return size;
  }
}
