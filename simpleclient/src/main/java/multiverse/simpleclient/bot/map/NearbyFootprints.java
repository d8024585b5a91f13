package multiverse.simpleclient.bot.map;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.FootprintUpdate;
import org.jspecify.annotations.Nullable;

/** What one link has been told of footprints that differ from the map. For the bot's thread. */
public final class NearbyFootprints {
  private final Map<Long, FootprintChange> changes = new LinkedHashMap<>(0);
  private long instance;
  private @Nullable MapIndex declared;
  private @Nullable MapIndex current;

  public void apply(FootprintUpdate update) {
    if (update.getInstance() != instance) {
      instance = update.getInstance();
      changes.clear();
    }
    update.getChangesList().forEach(change -> changes.put(change.getOid(), change));
    update.getDroppedOidsList().forEach(changes::remove);
    current = null;
  }

  /** The map of that instance as it is now. */
  public MapIndex applyTo(MapIndex map, long ofInstance) {
    if (changes.isEmpty() || ofInstance != instance) {
      return map;
    }
    if (current == null || declared != map) {
      declared = map;
      current = map.with(changes.values());
    }
    return current;
  }
}
