package multiverse.game.matches;

import java.util.List;
import multiverse.geometry.Point;
import multiverse.protocol.MatchMode;

/**
 * A kind of match, as a world's script declares it.
 *
 * @param template of the instances that it is played in
 * @param starts where each team begins
 */
public record Mode(MatchMode terms, String template, List<Point> starts) {
  public Mode {
    starts = List.copyOf(starts);
  }

  public int teamSize() {
    return terms.getSize() / terms.getTeams();
  }
}
