package multiverse.cluster.replication;

import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Speech;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;

/** Hears of entities in the watched blocks. Crossing a block or a border is only a change. */
public interface FeedListener {
  void onAppear(Appearance appearance, Placement placement, Audience audience);

  /** It only narrows before the changes that came with it, and only widens after them. */
  void onAudience(long oid, Audience audience);

  /** It comes with every change, so the placement may be the one that the entity had. */
  void onMove(long oid, Placement placement);

  /** Its public properties may have changed. */
  void onProperties(Appearance appearance);

  /** The script has emitted an event. Its subject may be an entity that has not appeared. */
  default void onEvent(Emission emission) {}

  void onVanish(long oid);

  void onSpeech(long instance, Speech speech);
}
