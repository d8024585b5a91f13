package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.imageio.ImageIO;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium on a world's page. Closing it fails if the page logged an error. */
public final class Browser implements AutoCloseable {
  /** Selenium warns that it has no typed DevTools bindings, which these tests do not use. */
  private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

  private static final Duration POLL_PERIOD = Duration.ofMillis(40);

  private final ChromeDriver driver;
  private final int framePauseMs;

  /** The tab has been frozen, or given another screen. */
  private boolean tabIsAltered;

  /** WebGL is drawn in software, which is slow, so only the tests of the 3D view ask for it. */
  Browser(ScratchWorld world, boolean webGl) {
    this(addressOf(world), webGl);
  }

  public Browser(String address, boolean webGl) {
    this(address, webGl, webGl ? 120 : 50);
  }

  Browser(String address, boolean webGl, int framePauseMs) {
    this.framePauseMs = framePauseMs;
    SELENIUM_LOG.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Needs.program("chromium"))
            .addArguments(
                "--headless",
                "--window-size=900,700",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                // Each of these starts processes that no test needs.
                "--disable-site-isolation-trials",
                "--disable-extensions",
                "--disable-features=BackForwardCache,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup")
            .addArguments(
                webGl
                    ? List.of(
                        "--use-angle=swiftshader",
                        "--enable-unsafe-swiftshader",
                        "--force-device-scale-factor=" + (framePauseMs > 0 ? 0.5 : 1))
                    : List.of("--disable-gpu", "--disable-3d-apis"))
            .addArguments(Needs.IS_ROOT ? List.of("--no-sandbox") : List.of());
    // The tests' authorities are unknown to Chromium.
    options.setAcceptInsecureCerts(true);
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(Needs.program("chromedriver")))
                .build(),
            options);
    limitFrames();
    open(address);
  }

  static String addressOf(ScratchWorld world) {
    return "http://localhost:" + world.port("webport") + "/";
  }

  void open(String address) {
    driver.get(address);
  }

  /** Leaves a blank tab. It fails if the last page logged an error. */
  void clear() {
    try {
      assertNoErrors();
    } finally {
      // A character that is only cut off would stay in the next test's view for a while.
      driver.executeScript(
          "return document.querySelector('#playing') && import('/main.js').then(({modes}) => modes.play.player?.logOut());");
      driver.resetInputState();
      if (tabIsAltered) {
        replaceTab();
      } else {
        open("about:blank");
      }
    }
  }

  void replaceTab() {
    assertNoErrors();
    String old = driver.getWindowHandle();
    String fresh = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
    driver.switchTo().window(old).close();
    driver.switchTo().window(fresh);
    limitFrames();
    tabIsAltered = false;
  }

  /** Drawing in software would take a whole core from the page's script and from the server. */
  private void limitFrames() {
    if (framePauseMs > 0) {
      String script =
          """
          const request = requestAnimationFrame;
          window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), %d);
          """
              .formatted(framePauseMs);
      devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", script));
    }
  }

  /** For bots that come in as the page does. */
  static BotOptions botOptions(int webPort) {
    return new BotOptions(new InetSocketAddress("127.0.0.1", webPort))
        .transport(new WebSocketTransport());
  }

  WebElement find(String selector) {
    return awaitElement(selector, "true");
  }

  /** A button that has just taken another's place does not work yet. */
  WebElement findEnabled(String selector) {
    return awaitElement(selector, "!element.ariaDisabled");
  }

  /** Waits until the first match is shown and meets a condition. Each look is one short script. */
  private WebElement awaitElement(String selector, String condition) {
    String script =
        """
        const element = document.querySelector(arguments[0]);
        const box = element?.closest('select') ?? element;
        const { width, height } = box?.getBoundingClientRect() ?? {};
        const isShown = width && height && box.checkVisibility({ opacityProperty: true, visibilityProperty: true });
        return isShown && %s ? element : null;
        """
            .formatted(condition);
    return (WebElement)
        await(selector)
            .atMost(Run.PATIENCE)
            .pollDelay(Duration.ZERO)
            .pollInterval(POLL_PERIOD)
            .pollInSameThread()
            .until(() -> driver.executeScript(script, selector), Objects::nonNull);
  }

  /** Clicks a button of a panel, and takes the pointer away as a player would. */
  void press(String selector) {
    findEnabled(selector).click();
    devTools("Input.dispatchMouseEvent", Map.of("type", "mouseMoved", "x", 1, "y", 1));
  }

  void openPanel(String id) {
    WebElement tab = find("#" + id + "-tab");
    if (!"true".equals(tab.getDomAttribute("aria-expanded"))) {
      tab.click();
    }
  }

  /** What the user can read there, which is nothing if it is hidden. */
  String text(String selector) {
    return driver.findElement(By.cssSelector(selector)).getText();
  }

  void awaitText(String selector, String... parts) {
    eventually(
        () -> {
          try {
            assertThat(text(selector)).as(selector).contains(parts);
          } catch (NoSuchElementException | StaleElementReferenceException e) {
            throw new AssertionError("the page has no " + selector, e);
          }
        });
  }

  Actions actions() {
    return new Actions(driver);
  }

  /** Goes through DevTools, since ChromeDriver cannot type emoji. */
  void type(String selector, String text) {
    driver.executeScript("arguments[0].value = ''; arguments[0].focus();", find(selector));
    devTools("Input.insertText", Map.of("text", text));
  }

  void show(String mode) {
    find("nav a[href='#" + mode + "']").click();
  }

  void submitJoinForm(long accountId, String name) {
    if (!String.valueOf(driver.getCurrentUrl()).endsWith("#play")) {
      show("play");
    }
    type("#account", String.valueOf(accountId));
    type("#name", name);
    find("#enter").click();
  }

  /** Returns the character's OID. */
  public long play(long accountId, String name) {
    submitJoinForm(accountId, name);
    awaitText("#player-name", name);
    return Long.parseLong(text("#player-facts dd"));
  }

  public void say(String text) {
    type("#chat-input", text);
    actions().sendKeys(Keys.ENTER).perform();
  }

  /** Runs the body of an async function, in which main.js's exports are in scope. */
  Object run(String body, Object... arguments) {
    return driver.executeScript(
        "return import('/main.js').then(async ({world, modes}) => {" + body + "})", arguments);
  }

  double number(String body) {
    return ((Number) run(body)).doubleValue();
  }

  /** Where the page draws an entity, or null. */
  Point drawnAt(long oid) {
    Object place =
        run(
            "const actor = world.cast.find(BigInt(arguments[0])); return actor && [actor.x, actor.z];",
            String.valueOf(oid));
    return place instanceof List<?> xz
        ? new Point(((Number) xz.get(0)).doubleValue(), 0, ((Number) xz.get(1)).doubleValue())
        : null;
  }

  void awaitDrawnAt(long oid, Point place) {
    eventually(
        () ->
            assertThat(drawnAt(oid))
                .isNotNull()
                .satisfies(drawn -> assertThat(drawn.distanceTo(place)).isLessThan(0.05)));
  }

  BufferedImage screenshot() throws IOException {
    return ImageIO.read(new ByteArrayInputStream(driver.getScreenshotAs(OutputType.BYTES)));
  }

  Map<String, Object> devTools(String command, Map<String, Object> parameters) {
    tabIsAltered |= command.startsWith("Emulation.") || command.equals("Page.setWebLifecycleState");
    return driver.executeCdpCommand(command, parameters);
  }

  @Override
  public void close() {
    try {
      assertNoErrors();
    } finally {
      driver.quit();
    }
  }

  private void assertNoErrors() {
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filteredOn(message -> !message.contains("WebSocket connection to"))
        .as("errors in the page's console")
        .isEmpty();
  }
}
