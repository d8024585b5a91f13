package multiverse.mob;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import multiverse.definition.Behaviour;
import multiverse.definition.Behaviour.Reaction;
import org.jspecify.annotations.Nullable;

/** Chooses between a mob's routine and its reactions. */
final class Mind {
  /** Whoever set a reaction off counts as gone at this multiple of its range. */
  private static final double SIGHT_FACTOR = 1.5;

  private final Body body;
  private final Habitat habitat;
  private final List<Reaction> reactions;
  private final Activity routine;

  /** For each reaction, those that it has dealt with and that have stayed near since. */
  private final List<LongSet> dealtWith;

  private @Nullable Activity response;

  /** The reaction that is running; past the last if none is. */
  private int rank;

  private long lookMs;

  Mind(Body body, Habitat habitat, Behaviour behaviour) {
    this.body = body;
    this.habitat = habitat;
    reactions = behaviour.reactions();
    dealtWith = reactions.stream().<LongSet>map(unused -> new LongOpenHashSet(0)).toList();
    rank = reactions.size();
    routine = begin(behaviour.routine());
  }

  /** Returns when to think again. */
  long think(long nowMs) {
    if (rank > 0 && nowMs >= lookMs) {
      lookMs = nowMs + Senses.LOOK_MS;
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

  void abandon() {
    if (response != null) {
      response.abandon();
    }
    routine.abandon();
  }

  private void look(long nowMs) {
    for (int i = 0; i < rank; i++) {
      Perceived other = cause(reactions.get(i), dealtWith.get(i), nowMs);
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
  private @Nullable Perceived cause(Reaction reaction, LongSet dealt, long nowMs) {
    Senses senses = habitat.senses();
    dealt.removeIf(
        (long oid) -> senses.locate(body, oid, reaction.withinM() * SIGHT_FACTOR, nowMs) == null);
    for (Perceived other : senses.near(body, reaction.whom(), reaction.withinM(), nowMs)) {
      boolean beyondLeash =
          reaction.response() instanceof Behaviour.Follow follow
              && !Pursuit.isWithinLeash(body, follow, other.trajectory.positionAt(nowMs));
      if (reaction.response() instanceof Behaviour.Flee
          || (!beyondLeash && dealt.add(other.oid()))) {
        return other;
      }
    }
    return null;
  }

  private Activity begin(Behaviour.Routine chosen) {
    if (chosen instanceof Behaviour.Wander wander) {
      return Rounds.of(body, wander, habitat.context().random());
    } else if (chosen instanceof Behaviour.Patrol patrol) {
      return Rounds.of(body, patrol, habitat.context().random());
    } else if (chosen instanceof Behaviour.Scripted scripted) {
      return new ScriptRun(body, habitat, scripted.function(), null);
    }
    return new Post(body);
  }

  private Activity begin(Reaction reaction, Perceived other, long nowMs) {
    double sightM = reaction.withinM() * SIGHT_FACTOR;
    if (reaction.response() instanceof Behaviour.Follow follow) {
      return new Pursuit(body, habitat.senses(), other.oid(), follow, sightM, nowMs);
    } else if (reaction.response() instanceof Behaviour.Flee flee) {
      return new Flight(body, habitat.senses(), other.oid(), flee.speedMPerS(), sightM);
    }
    return new ScriptRun(
        body, habitat, ((Behaviour.Scripted) reaction.response()).function(), other);
  }
}
