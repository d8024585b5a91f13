package multiverse.scripting.jython;

import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import multiverse.game.hooks.Declined;
import multiverse.game.matches.MatchResults;
import multiverse.protocol.MatchInfo;
import multiverse.wire.Data;
import org.python.core.PyObject;

/** Matches, as hooks read and end them. */
final class MatchArguments {
  private MatchArguments() {}

  static PyObject dict(MatchInfo match) {
    List<List<Long>> teams =
        IntStream.rangeClosed(1, match.getMode().getTeams())
            .mapToObj(
                team ->
                    match.getPlayersList().stream()
                        .filter(player -> player.getTeam() == team)
                        .map(MatchInfo.Player::getOid)
                        .toList())
            .toList();
    return Arguments.dict(
        Data.encodeFields(
            Map.of(
                "id",
                match.getId(),
                "mode",
                match.getMode().getName(),
                "deadline",
                match.getDeadlineMs() / 1000.0,
                "teams",
                teams)));
  }

  /** From the argument {@code winner}: a team's number, a player, or nothing for a draw. */
  static ToIntFunction<MatchInfo> winningTeam(Arguments given) {
    if (given.has("winner")
        && given.get("winner").__tojava__(ScriptEntity.class) instanceof ScriptEntity entity) {
      long oid = entity.getOid();
      return match ->
          match.getPlayersList().stream()
              .filter(player -> player.getOid() == oid)
              .findAny()
              .orElseThrow(() -> new Declined("The winner does not play in this match"))
              .getTeam();
    }
    int team = (int) given.number("winner", 0, MatchDeclarations.MAX_PLAYERS, MatchResults.DRAW);
    return match -> team;
  }
}
