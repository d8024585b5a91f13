package multiverse.cluster.territory;

import java.util.ArrayList;
import java.util.List;
import multiverse.cluster.messages.TerritoryRecord;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Bus;

/** Follows the newest territory that the world managers announce. */
public final class TerritoryWatch {
  private final List<Runnable> listeners = new ArrayList<>();
  private Territory current = Territory.NONE;
  private long mentionedVersion;

  public void start(Bus bus) {
    bus.subscribe(Topics.TERRITORY, this::offer);
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  public Territory current() {
    return current;
  }

  public void offer(TerritoryRecord record) {
    if (record.getVersion() > current.version()) {
      current = new Territory(record);
      listeners.forEach(Runnable::run);
    }
  }

  /** Notes a version that a peer has mentioned. */
  public void hearOf(long version) {
    mentionedVersion = Math.max(mentionedVersion, version);
  }

  public long highestVersion() {
    return Math.max(mentionedVersion, current.version());
  }

  /** True if there is a world manager, and no peer is known to have a newer version. */
  public boolean isUsable() {
    return mentionedVersion <= current.version() && !current.managers().isEmpty();
  }
}
