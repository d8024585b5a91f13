package multiverse.game.hooks;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.Search;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchInfo;
import multiverse.script.Traceback;
import org.jspecify.annotations.Nullable;

/**
 * The entity that a hook runs on, and the world as seen from it. A hook may change only this entity
 * directly; all else is a request, which fails with Declined. A change throws Declined once the
 * entity has left, and IllegalArgumentException or IllegalStateException beyond a limit.
 */
public interface Subject {
  /** Stands for every instance in a search. */
  String ANY_INSTANCE = "*";

  Appearance appearance();

  boolean isTrusted();

  Point position();

  String instance();

  /** The names of the regions that it stands in. */
  List<String> regions();

  Map<String, Datum> properties();

  /** A null value removes it. */
  void setProperty(String name, Datum value);

  /** Replaces any timer of that name. With a period of 0 it runs once. */
  void setTimer(String name, long delayMs, long periodMs, Map<String, Datum> data);

  void cancelTimer(String name);

  void tell(String text);

  void say(String text);

  void send(String type, Map<String, Datum> fields);

  /** The message may be lost or overtaken on its way to the client. */
  void sendUnreliably(String type, Map<String, Datum> fields);

  void teleport(Point to);

  void despawn();

  long nowMs();

  /** In its instance. */
  Point marker(String name);

  /** In its instance. Returns the OID. */
  long spawn(String template, Point at, String name, Map<String, Datum> properties);

  /** Nearest first. */
  CompletableFuture<List<Match>> search(Search search, String instance);

  CompletableFuture<Datum> call(long oid, String name, Map<String, Datum> data);

  /** Goes to a marker of an instance, which is made if it is missing and there is a template. */
  CompletableFuture<?> enter(String instance, @Nullable String template, String marker);

  /** Does nothing if it is there already. */
  CompletableFuture<?> createInstance(String name, String template);

  CompletableFuture<?> destroyInstance(String name);

  /** Of any character, whether it is in the world or not. */
  CompletableFuture<Goods> inventory(long oid);

  /**
   * Changes a character's inventory, and in the same transaction sets properties of this entity.
   * Completes once that is durable, with false if the key had been used and so nothing changed.
   */
  CompletableFuture<Boolean> changeLedger(LedgerChange change, Map<String, Datum> set);

  /** If the hook never waits for this request, its failure is a fault of the hook. */
  void track(CompletableFuture<?> request, Traceback madeAt);

  /** The match that is played in its instance. */
  CompletableFuture<MatchInfo> match();

  /** Ends that match. Team 0 makes it a draw. */
  CompletableFuture<?> endMatch(ToIntFunction<MatchInfo> winningTeam);

  /** The templates of the instances, by their names. */
  Map<String, String> instances();
}
