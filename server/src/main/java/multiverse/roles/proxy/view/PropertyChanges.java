package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.ScriptStates;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.PropertyChange;
import multiverse.wire.Frames;

/**
 * The public properties that some viewer has yet to get. They are kept apart from motion, so that a
 * world without them pays nothing. A viewer that is behind gets only the newest values.
 */
public final class PropertyChanges {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Encoded(int handle, byte[] frame) {}

  /** For each entity, the first round that shows each changed property. */
  private final Map<ReplicatedEntity, Map<String, Long>> rounds = new LinkedHashMap<>();

  /** The changes since one round. The viewers of a slice mostly ask for the same. */
  private final List<Encoded> encoded = new ArrayList<>();

  private long encodedSinceRound = -1;
  private final List<byte[]> selected = new ArrayList<>();
  private int selectedBytes;

  PropertyChanges() {}

  /** Selects what the viewer has not had. Call it just before the viewer is served. */
  public void select(Viewer viewer) {
    if (rounds.isEmpty()) {
      return;
    }
    if (viewer.servedRound != encodedSinceRound) {
      encodeSince(viewer.servedRound);
    }
    for (Encoded change : encoded) {
      if (viewer.inView.get(change.handle)) {
        selected.add(change.frame);
        selectedBytes += change.frame.length;
      }
    }
    viewer.budgetBytes.take(selectedBytes);
  }

  public int selectedCount() {
    return selected.size();
  }

  public int selectedBytes() {
    return selectedBytes;
  }

  /** Writes the selected frames, and forgets them. */
  public void writeSelected(ByteBuf out) {
    selected.forEach(out::writeBytes);
    selected.clear();
    selectedBytes = 0;
  }

  void add(ReplicatedEntity entity, Appearance next, long round) {
    Map<String, Long> changed = rounds.computeIfAbsent(entity, unused -> new LinkedHashMap<>());
    ScriptStates.changes(entity.appearance.getPropertiesMap(), next.getPropertiesMap())
        .keySet()
        .forEach(name -> changed.put(name, round));
    entity.setAppearance(next);
    encodedSinceRound = -1;
  }

  void remove(ReplicatedEntity entity) {
    if (rounds.remove(entity) != null) {
      encodedSinceRound = -1;
    }
  }

  void dropThrough(long round) {
    rounds
        .values()
        .forEach(changed -> changed.values().removeIf(changedRound -> changedRound <= round));
    rounds.values().removeIf(Map::isEmpty);
  }

  private void encodeSince(long round) {
    encodedSinceRound = round;
    encoded.clear();
    rounds.forEach(
        (entity, changed) -> {
          PropertyChange.Builder change =
              PropertyChange.newBuilder().setOid(entity.appearance.getOid());
          changed.forEach(
              (name, changedRound) -> {
                if (changedRound > round) {
                  change.putValues(
                      name,
                      entity.appearance.getPropertiesOrDefault(name, Datum.getDefaultInstance()));
                }
              });
          if (change.getValuesCount() > 0) {
            encoded.add(new Encoded(entity.handle, Frames.toBytes(change.build())));
          }
        });
  }
}
