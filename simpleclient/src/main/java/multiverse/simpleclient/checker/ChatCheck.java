package multiverse.simpleclient.checker;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.protocol.Chat;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.checker.Track.Line;
import multiverse.simpleclient.measure.Names;
import org.jspecify.annotations.Nullable;

/** Checks what one bot hears of the others' lines, for as long as its link lasts. */
final class ChatCheck {
  /** A line that is not heard in this long is lost. */
  static final long LINE_WAIT_MS = 10_000;

  /** How far the listener has come in one speaker's lines. */
  private static final class Speaker {
    final Track track;
    Line last;

    /** Lines that a later one has overtaken. */
    final List<Line> skipped = new ArrayList<>(0);

    Speaker(Track track, long nowMs) {
      this.track = track;
      last = track.lineBefore(nowMs - LINE_WAIT_MS);
    }
  }

  private final Bot bot;
  private final Track self;
  private final double rangeM;
  private final Consumer<PendingMismatch> onMismatch;
  private final Long2ObjectMap<Speaker> speakers = new Long2ObjectOpenHashMap<>();

  /** Lines that were said before need not be heard. */
  private long listeningSinceMs = Long.MAX_VALUE;

  ChatCheck(Bot bot, Track self, Consumer<PendingMismatch> onMismatch) {
    this.bot = bot;
    this.self = self;
    this.onMismatch = onMismatch;
    rangeM = bot.welcome().getPerceiverRangeM();
    self.keepStepsForLines();
  }

  /** The view is complete, so the proxy gets all that is said near. */
  void resume() {
    listeningSinceMs = Math.min(listeningSinceMs, bot.loop().nowMs());
  }

  /** The bot is leaving this place. Lines that are still on their way need not follow it. */
  void pause() {
    speakers.values().forEach(speaker -> giveUpSkipped(speaker, Long.MAX_VALUE));
    listeningSinceMs = Long.MAX_VALUE;
  }

  /** Awaits the lines of a bot that is near. */
  void listenTo(Track track, long nowMs) {
    if (track.lastLine().saidMs >= nowMs - LINE_WAIT_MS) {
      speaker(track, nowMs);
    }
  }

  void onHeard(Track track, Chat heard) {
    String text = heard.getText();
    long nowMs = bot.loop().nowMs();
    Speaker speaker = speaker(track, nowMs);
    bot.loop().meter().count(Names.LINE_CHECKS);
    if (self.blocked.includes(track.oid)) {
      onMismatch.accept(
          new PendingMismatch(
              track.oid, track, self, nowMs, nowMs, () -> Fault.LINE_BLOCKED, text));
    }
    Line line = awaited(speaker, heard, nowMs);
    if (line == null) {
      onUnawaited(speaker, heard, nowMs);
      return;
    }
    if (track != self) {
      bot.loop().meter().sample().time(Names.DELAY, System.nanoTime() - line.nanos);
    }
    for (Line before = speaker.last.next; before != null && before != line; before = before.next) {
      speaker.skipped.add(before);
    }
    speaker.last = line;
    Step mouth = track.at(line.saidMs);
    Step ear = self.at(line.saidMs);
    AudienceSpan audience = track.audienceAround(line.saidMs);
    Supplier<@Nullable Fault> leak =
        () ->
            audience.mustHide(self, nowMs)
                ? Fault.LINE_HIDDEN
                : new ChatRange(line.saidMs, nowMs, mouth, ear).faultIfHeard(rangeM);
    if (leak.get() != null) {
      onMismatch.accept(
          new PendingMismatch(track.oid, track, self, line.saidMs, nowMs, leak, text));
    }
  }

  /** Stops waiting for what was said before that time. */
  void giveUp(long beforeMs) {
    for (Speaker speaker : speakers.values()) {
      for (Line line = speaker.last.next;
          line != null && line.saidMs < beforeMs;
          line = line.next) {
        speaker.skipped.add(line);
        speaker.last = line;
      }
      giveUpSkipped(speaker, beforeMs);
    }
    speakers
        .values()
        .removeIf(speaker -> speaker.last.saidMs < beforeMs && speaker.last.next == null);
  }

  /** The lines that may still be on their way. */
  List<PendingMismatch> unheard() {
    List<PendingMismatch> unheard = new ArrayList<>();
    for (Speaker speaker : speakers.values()) {
      for (Line line = speaker.last.next; line != null; line = line.next) {
        unheard.add(lost(speaker.track, line));
      }
    }
    return unheard;
  }

  private Speaker speaker(Track track, long nowMs) {
    return speakers.computeIfAbsent(track.oid, unused -> new Speaker(track, nowMs));
  }

  /** Of several lines with that text, the first that must be heard, or else the likeliest. */
  private @Nullable Line awaited(Speaker speaker, Chat heard, long nowMs) {
    Line likeliest = null;
    for (Line line = speaker.last.next; line != null; line = line.next) {
      if (reads(line, heard) && !line.isRefused) {
        if ((likeliest == null && line.next == null)
            || lost(speaker.track, line).fault().get() != null) {
          return line;
        }
        if (likeliest == null
            || likeliest.saidMs < nowMs - BotChecker.WINDOW_MS
            || chatRange(speaker.track, likeliest, nowMs).faultIfHeard(rangeM) != null) {
          likeliest = line;
        }
      }
    }
    return likeliest;
  }

  private void onUnawaited(Speaker speaker, Chat heard, long nowMs) {
    Line overtaken =
        speaker.skipped.stream()
            .filter(line -> reads(line, heard) && !line.isRefused)
            .findFirst()
            .orElse(null);
    Fault fault = Fault.LINE_UNSAID;
    if (overtaken != null) {
      speaker.skipped.remove(overtaken);
      if (reads(speaker.last, heard)) {
        // Two lines of one text were taken for each other.
        return;
      }
      fault = Fault.LINE_REORDERED;
    } else {
      Line line = speaker.track.lineBefore(nowMs - LINE_WAIT_MS).next;
      for (; line != null; line = line.next) {
        if (reads(line, heard)) {
          fault = line.isRefused ? Fault.LINE_REFUSED : Fault.LINE_DOUBLED;
        }
      }
    }
    Fault found = fault;
    long fromMs = overtaken == null ? nowMs - LINE_WAIT_MS : overtaken.saidMs;
    onMismatch.accept(
        new PendingMismatch(
            speaker.track.oid,
            speaker.track,
            self,
            fault == Fault.LINE_DOUBLED ? nowMs - BotChecker.WINDOW_MS : fromMs,
            nowMs,
            () -> found,
            heard.getText()));
  }

  private void giveUpSkipped(Speaker speaker, long beforeMs) {
    for (Line line : speaker.skipped) {
      if (line.saidMs < beforeMs) {
        PendingMismatch mismatch = lost(speaker.track, line);
        if (mismatch.fault().get() != null) {
          onMismatch.accept(mismatch);
        }
      }
    }
    speaker.skipped.removeIf(line -> line.saidMs < beforeMs);
  }

  /** The case against the server, should this line not be heard. */
  private PendingMismatch lost(Track track, Line line) {
    long untilMs = line.saidMs + BotChecker.WINDOW_MS;
    boolean listened = line.saidMs > listeningSinceMs;
    Step mouth = track.at(line.saidMs);
    Step ear = self.at(line.saidMs);
    AudienceSpan audience = track.audienceAround(line.saidMs);
    return new PendingMismatch(
        track.oid,
        track,
        self,
        line.saidMs,
        untilMs,
        () ->
            listened
                    && !line.mayBeRefused
                    && !self.blocked.includedSince(track.oid, line.saidMs)
                    && !audience.mayHide(self, untilMs)
                    && new ChatRange(line.saidMs, untilMs, mouth, ear).mustHear(rangeM)
                ? Fault.LINE_LOST
                : null,
        line.text);
  }

  private ChatRange chatRange(Track track, Line line, long untilMs) {
    return new ChatRange(line.saidMs, untilMs, track.at(line.saidMs), self.at(line.saidMs));
  }

  /** Only the world's script knows what a changed line should say, so its id must do. */
  private static boolean reads(Line line, Chat heard) {
    String text = heard.getText();
    return heard.getChanged()
        ? line.id == heard.getId()
        : line.text.equals(text) || line.text.strip().equals(text.strip());
  }
}
