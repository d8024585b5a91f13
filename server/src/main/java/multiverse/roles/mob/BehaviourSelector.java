package multiverse.roles.mob;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Behaviour.Reaction;
import org.jspecify.annotations.Nullable;

/** Chooses between a mob's routine and its reactions. */
final class BehaviourSelector {
  /** Whoever set a reaction off counts as gone at this multiple of its range. */
  private static final double SIGHT_FACTOR = 1.5;

  private final MobMovement movement;
  private final MobContext mobContext;
  private final List<Reaction> reactions;
  private final Activity routine;

  /** For each reaction, those that it has dealt with and that have stayed near since. */
  private final List<LongSet> dealtWith;

  private @Nullable Activity response;

  /** The reaction that is running; past the last if none is. */
  private int rank;

  private long lookMs;

  BehaviourSelector(MobMovement movement, MobContext mobContext, Behaviour behaviour) {
    this.movement = movement;
    this.mobContext = mobContext;
    reactions = behaviour.reactions();
    dealtWith = reactions.stream().<LongSet>map(unused -> new LongOpenHashSet(0)).toList();
    rank = reactions.size();
    routine = begin(behaviour.routine());
  }

  /** Returns when to think again. */
  long think(long nowMs) {
    if (rank > 0 && nowMs >= lookMs) {
      lookMs = nowMs + MobPerception.LOOK_MS;
      look(nowMs);
    }
    long dueMs = response == null ? Activity.DONE : response.step(nowMs);
    if (dueMs == Activity.DONE) {
      response = null;
      rank = reactions.size();
      dueMs = routine.step(nowMs);
    }
    return rank > 0 ? Math.min(dueMs, lookMs) : dueMs;
  }

  /** Ends the reaction that is running. Whoever set it off still counts as dealt with. */
  void interrupt() {
    if (response != null) {
      response.abandon();
      response = null;
      rank = reactions.size();
    }
  }

  void abandon() {
    if (response != null) {
      response.abandon();
    }
    routine.abandon();
  }

  private void look(long nowMs) {
    for (int i = 0; i < rank; i++) {
      PerceivedEntity other = cause(reactions.get(i), dealtWith.get(i), nowMs);
      if (other != null) {
        if (response != null) {
          response.abandon();
          dealtWith.get(rank).clear();
        }
        rank = i;
        response = begin(reactions.get(i), other, nowMs);
      }
    }
  }

  /** Only flight is repeated for someone who stays near. */
  private @Nullable PerceivedEntity cause(Reaction reaction, LongSet dealt, long nowMs) {
    MobPerception perception = mobContext.perception();
    dealt.removeIf(
        (long oid) ->
            perception.locate(movement, oid, reaction.withinM() * SIGHT_FACTOR, nowMs) == null);
    for (PerceivedEntity other :
        perception.near(movement, reaction.whom(), reaction.withinM(), nowMs)) {
      if (reaction.needsSight()
          && !movement.sees(movement.ground().toTrue(other.trajectory.positionAt(nowMs)), nowMs)) {
        continue;
      }
      boolean beyondLeash =
          reaction.response() instanceof Behaviour.Follow follow
              && !Chase.isWithinLeash(movement, follow, other.trajectory.positionAt(nowMs));
      if (reaction.response() instanceof Behaviour.Flee
          || (!beyondLeash && dealt.add(other.oid()))) {
        return other;
      }
    }
    return null;
  }

  private Activity begin(Behaviour.Routine chosen) {
    if (chosen instanceof Behaviour.Wander wander) {
      return Roam.of(movement, wander, mobContext.context().random());
    } else if (chosen instanceof Behaviour.Patrol patrol) {
      return Roam.of(movement, patrol, mobContext.context().random());
    } else if (chosen instanceof BehaviourScript script) {
      return script.begin(movement, mobContext, null);
    }
    return new StayHome(movement);
  }

  private Activity begin(Reaction reaction, PerceivedEntity other, long nowMs) {
    double sightM = reaction.withinM() * SIGHT_FACTOR;
    if (reaction.response() instanceof Behaviour.Follow follow) {
      return new Chase(movement, mobContext.perception(), other.oid(), follow, sightM, nowMs);
    } else if (reaction.response() instanceof Behaviour.Flee flee) {
      return new Flee(movement, mobContext.perception(), other.oid(), flee.speedMPerS(), sightM);
    }
    return ((BehaviourScript) reaction.response()).begin(movement, mobContext, other);
  }
}
