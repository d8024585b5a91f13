package multiverse.roles.social.lobby;

import java.util.Map;

/** One social role's work on the lobby. */
public interface LobbyMXBean {
  /** In the whole world. */
  int getRooms();

  /** In the whole world. */
  int getPlayersInRooms();

  /** Entries that were sent to newcomers, one for each newcomer and listed player. */
  long getListedCount();

  /** What those lists took. */
  long getListBytes();

  /** What was sent after the lists, counted for each receiver. */
  long getUpdateBytes();

  Map<String, Long> getLinesByChannel();
}
