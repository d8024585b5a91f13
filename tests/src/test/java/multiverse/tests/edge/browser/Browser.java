package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.imageio.ImageIO;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.ScratchWorld;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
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

  private final ChromeDriver driver;

  /** WebGL is drawn in software, which is slow, so only the tests of the 3D view ask for it. */
  Browser(ScratchWorld world, boolean webGl) {
    this("http://localhost:" + world.port("webport") + "/", webGl);
  }

  public Browser(String address, boolean webGl) {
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
                "--disable-dev-shm-usage")
            .addArguments(
                webGl
                    ? List.of("--use-angle=swiftshader", "--enable-unsafe-swiftshader")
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
    driver.get(address);
  }

  /** For bots that come in as the page does. */
  static BotOptions botOptions(int webPort) {
    return new BotOptions(new InetSocketAddress("127.0.0.1", webPort))
        .transport(new WebSocketTransport());
  }

  WebElement find(String selector) {
    eventually(
        () ->
            assertThat(driver.findElements(By.cssSelector(selector)))
                .as(selector)
                .anyMatch(WebElement::isDisplayed));
    return driver.findElement(By.cssSelector(selector));
  }

  /** What the user can read there, which is nothing if it is hidden. */
  String text(String selector) {
    return driver.findElement(By.cssSelector(selector)).getText();
  }

  void awaitText(String selector, String... parts) {
    eventually(() -> assertThat(text(selector)).contains(parts));
  }

  Actions actions() {
    return new Actions(driver);
  }

  /** Goes through DevTools, since ChromeDriver cannot type emoji. */
  void type(String selector, String text) {
    WebElement input = find(selector);
    input.clear();
    input.sendKeys("");
    devTools("Input.insertText", Map.of("text", text));
  }

  void show(String mode) {
    find("nav a[href='#" + mode + "']").click();
  }

  void submitJoinForm(long accountId, String name) {
    show("play");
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
    return driver.executeCdpCommand(command, parameters);
  }

  @Override
  public void close() {
    try {
      assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
          .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
          .map(LogEntry::getMessage)
          .filteredOn(message -> !message.contains("WebSocket connection to"))
          .as("errors in the page's console")
          .isEmpty();
    } finally {
      driver.quit();
    }
  }
}
