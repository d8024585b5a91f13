package multiverse.tests.edge.classic;

import static multiverse.tests.edge.classic.OldSocket.binaryMap;
import static multiverse.tests.edge.classic.OldSocket.text;
import static multiverse.tests.edge.classic.OldSocket.textMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Logs in as Multiverse's bot does, and keeps what it hears as lines of text. */
public final class OldBot implements AutoCloseable {
  /** The bot's clock, which is nowhere near the server's. */
  private static final long CLOCK_OFFSET_MS = -7_200_000;

  private static final int TICK_MS = 100;

  public final long oid;
  final Map<String, Object> ticket;
  final OldSocket proxy;
  public final List<String> heard = new ArrayList<>();

  public OldBot(int loginPort, int account, String name) throws IOException {
    this(loginPort, account, name, IntUnaryOperator.identity());
  }

  /** {@code route} turns the proxy's port into the one to connect to. */
  public OldBot(int loginPort, int account, String name, IntUnaryOperator route)
      throws IOException {
    try (OldSocket login = new OldSocket(loginPort)) {
      List<Map<String, String>> characters = list(login, account);
      Map<String, String> character =
          characters.isEmpty() ? create(login, name) : characters.get(0);
      assertThat(character).containsEntry("characterName", "S " + name);
      oid = Long.parseLong(character.get("characterId").replace("L ", ""));
      ticket = binaryMap(answer(9, login.ask(8, 1, "characterId", "L", String.valueOf(oid))));
    }
    assertThat(ticket).containsEntry("proxyHostname", ":same");
    proxy = new OldSocket(route.applyAsInt((Integer) ticket.get("proxyPort")));
    proxy.send(0L, 80, oid, "1.5,DirLocOrient", ticket.get("token"));
    await(oid + " mv.SCENE_END login");
  }

  static List<Map<String, String>> list(OldSocket login, int account) throws IOException {
    ByteBuffer answer = answer(2, login.ask(7, "1.5", 4, ~account));
    assertThat(List.of(text(answer), text(answer), text(answer))).containsExactly("1.5", "", "");
    List<Map<String, String>> characters = new ArrayList<>();
    for (int left = answer.getInt(); left > 0; left--) {
      characters.add(textMap(answer));
    }
    return characters;
  }

  static Map<String, String> create(OldSocket login, String name) throws IOException {
    return textMap(answer(6, login.ask(5, 2, "characterName", "S", name, "class", "S", "10")));
  }

  static ByteBuffer answer(int code, ByteBuffer frame) {
    assertThat(frame.getInt()).isEqualTo(code);
    return frame;
  }

  public static long nowMs() {
    return System.currentTimeMillis() + CLOCK_OFFSET_MS;
  }

  /** Reports a motion along X, facing +X. */
  public void report(long timeMs, int xMm, int zMm, float vxMmPerS) throws IOException {
    proxy.send(oid, 79, timeMs, vxMmPerS, 0f, 0f, xMm, 0, zMm, 0f, 0.70710677f, 0f, 0.70710677f);
  }

  /**
   * Runs to and fro from the origin, telling of each turn on the next tick as the original does.
   * Returns the x at which it stops.
   */
  public int pace(long forMs, Random random) throws IOException {
    long turnMs = nowMs();
    long endMs = turnMs + forMs;
    int xMm = 0;
    while (turnMs < endMs) {
      int speedMPerS = xMm > 0 ? -7 : 7;
      long tickMs = sleepUntil(turnMs + random.nextInt(TICK_MS));
      report(tickMs, xMm + speedMPerS * (int) (tickMs - turnMs), 0, speedMPerS * 1000);
      long nextTurnMs = tickMs + random.nextInt(500);
      xMm += speedMPerS * (int) (nextTurnMs - turnMs);
      turnMs = nextTurnMs;
    }
    report(sleepUntil(turnMs + random.nextInt(TICK_MS)), xMm, 0, 0);
    return xMm;
  }

  private static long sleepUntil(long timeMs) {
    Uninterruptibles.sleepUninterruptibly(timeMs - nowMs(), TimeUnit.MILLISECONDS);
    return timeMs;
  }

  public void say(String text) throws IOException {
    proxy.send(oid, 3, 1, text);
  }

  void command(String text) throws IOException {
    proxy.send(oid, 13, oid, text);
  }

  void enterInstance(String key, String name) throws IOException {
    byte text = 1;
    proxy.send(
        oid,
        83,
        (byte) 0,
        3,
        "ext_msg_subtype",
        text,
        "proxy.DYNAMIC_INSTANCE",
        "command",
        text,
        "instance",
        key,
        text,
        name);
  }

  /** Reads on until a line that starts so, and holds the other parts, has been heard. */
  public String await(String start, String... parts) throws IOException {
    Predicate<String> wanted =
        line -> line.startsWith(start) && Stream.of(parts).allMatch(line::contains);
    while (heard.stream().noneMatch(wanted)) {
      try {
        heard.add(describe(proxy.receive()));
      } catch (IOException e) {
        throw new AssertionError("no \"" + start + "\" in " + heard, e);
      }
    }
    return heard.stream().filter(wanted).findFirst().orElseThrow();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }

  static String describe(ByteBuffer frame) {
    long subject = frame.getLong();
    int type = frame.getInt();
    String line =
        switch (type) {
          case 3 -> "says " + frame.getInt() + " " + text(frame);
          case 8 ->
              "sees "
                  + frame.getLong()
                  + " "
                  + text(frame)
                  + " at "
                  + point(frame)
                  + " kind "
                  + skip(frame, 28).getInt()
                  + " velocity "
                  + vector(skip(frame, 4))
                  + " since "
                  + frame.getLong();
          case 10 -> "loses " + frame.getLong();
          case 73 ->
              "path "
                  + text(skip(frame, 8))
                  + " "
                  + frame.getFloat()
                  + " "
                  + text(frame)
                  + points(frame);
          case 79 ->
              "moves "
                  + vector(skip(frame, 8))
                  + " from "
                  + point(frame)
                  + " facing "
                  + yawDegrees(frame);
          case 81 -> "admitted " + skip(frame, 8).getInt() + " " + text(frame) + "|" + text(frame);
          case 83 -> {
            Map<String, Object> fields = binaryMap(skip(frame, 1));
            yield fields.get("ext_msg_subtype") + " " + fields.get("action");
          }
          default -> throw new AssertionError("a frame of type " + type);
        };
    assertThat(frame.remaining()).as("bytes left after %s", line).isZero();
    return subject + " " + line;
  }

  private static String points(ByteBuffer frame) {
    StringBuilder points = new StringBuilder();
    for (int left = frame.getInt(); left > 0; left--) {
      points.append(' ').append(point(frame));
    }
    return points.toString();
  }

  private static String point(ByteBuffer frame) {
    return frame.getInt() + "," + frame.getInt() + "," + frame.getInt();
  }

  private static String vector(ByteBuffer frame) {
    return (int) frame.getFloat() + "," + (int) frame.getFloat() + "," + (int) frame.getFloat();
  }

  private static long yawDegrees(ByteBuffer frame) {
    return Math.round(
        Math.toDegrees(2 * Math.atan2(skip(frame, 4).getFloat(), skip(frame, 4).getFloat())));
  }

  private static ByteBuffer skip(ByteBuffer frame, int bytes) {
    return frame.position(frame.position() + bytes);
  }
}
