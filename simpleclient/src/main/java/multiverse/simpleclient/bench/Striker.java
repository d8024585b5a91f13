package multiverse.simpleclient.bench;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.simpleclient.SimpleClient;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.measure.Failure;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/**
 * One bot's part in the fight. It is in Java, because thousands of these share the machine with the
 * server. The rules that it checks are those of {@code scripts/benchmarks/fight_world.py}.
 */
public final class Striker implements BotListener {
  static final String STRIKE = "strike";

  /** Counters. */
  static final String FAILED = "strikes_failed";

  static final String LANDED = "strikes_landed";
  static final String HP_LOST = "hit_points_lost";

  private static final long INTERVAL_MS = 1_000;
  private static final long FULL_HP = 100;

  private final Bot bot;
  private long hp = FULL_HP;
  private boolean awaitsHit;

  private Striker(Bot bot) {
    this.bot = bot;
  }

  /** For the bot's script, once it has made a PlayerClient. */
  public static void arm(SimpleClient client) {
    Striker striker = new Striker(client.getBot());
    client.getBot().addListener(striker);
    Objects.requireNonNull(client.getPlayerClient(), "only a PlayerClient can strike")
        .every(INTERVAL_MS, striker::strike);
  }

  @Override
  public void onMessage(MessageLite message) {
    if (message instanceof PropertyChange change && change.getOid() == 0) {
      onHitPoints(change.getValuesOrDefault("hp", Data.encode(hp)).getInteger());
    } else if (message instanceof Extension hit && hit.getSubject() == bot.oid()) {
      if (!awaitsHit) {
        report("a victim's hit event came twice, or before its loss of a point");
      }
      awaitsHit = false;
    }
  }

  /**
   * Onlookers check their events against this bot's, so only the rules can show what is wrong for
   * all of them alike: each point that is lost must be followed by one hit.
   */
  private void onHitPoints(long next) {
    // The points are refilled at 0.
    long lost = Math.floorMod(hp - next, FULL_HP);
    if (lost > 1 || (lost == 1 && awaitsHit)) {
      report("a victim's hit event was lost, or overtaken by its next loss of a point");
    }
    bot.loop().meter().sample().count(HP_LOST, lost);
    awaitsHit |= lost > 0;
    hp = next;
  }

  private void strike() {
    bot.request(STRIKE, Map.of()).whenComplete(this::onAnswer);
  }

  private void onAnswer(@Nullable Extension answer, @Nullable Throwable failure) {
    if (answer == null) {
      onFailure(BotException.describe(Objects.requireNonNull(failure)));
      return;
    }
    Datum victim = answer.getFieldsOrDefault("victim", Datum.getDefaultInstance());
    if (!victim.hasInteger() || victim.getInteger() == bot.oid()) {
      onFailure("its answer was " + Data.decodeFields(answer.getFieldsMap()));
    } else if (victim.getInteger() != 0) {
      bot.loop().meter().count(LANDED);
    }
  }

  /** The bot fights on, so that a failure does not lighten the load. */
  private void onFailure(String cause) {
    bot.loop().meter().count(FAILED);
    report("a strike failed: " + cause);
  }

  private void report(String cause) {
    bot.loop().meter().error(new Failure(cause, "", 1, bot.id(), List.of()));
  }
}
