package multiverse.roles.mob;

import java.util.SplittableRandom;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.definition.ObjectFootprint;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Audience;
import org.jspecify.annotations.Nullable;

/** An entity that should be in the world. */
record SpawnSlot(
    long oid, long instance, Spawner spawner, WorldDefinition world, Audience audience) {
  /** Follows from the OID, so that a role which takes the mob over gives it the same. */
  Motion home() {
    Point at =
        spawner.extent().randomPoint(spawner.at(), world.ground(), new SplittableRandom(oid));
    return Motion.standing(world.ground().landed(at), spawner.yawRadians(), 0);
  }

  @Nullable ObjectFootprint footprint() {
    return spawner.template().footprint();
  }

  ScriptState firstScriptState() {
    ScriptState scriptState = ScriptStates.of(spawner.template().properties());
    return audience.getRestricted()
        ? scriptState.toBuilder().setAudience(audience).build()
        : scriptState;
  }
}
