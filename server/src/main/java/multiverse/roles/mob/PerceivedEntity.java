package multiverse.roles.mob;

import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.EntityKind;
import multiverse.wire.Audiences;

/** An entity that mobs can perceive. It keeps its last state once it is out of their reach. */
public final class PerceivedEntity {
  public Appearance appearance;
  long instance;
  public Trajectory trajectory;
  Audience audience;

  PerceivedEntity(Appearance appearance, Placement placement, Audience audience) {
    this.audience = audience;
    this.appearance = appearance;
    instance = placement.getInstance();
    trajectory = Placements.trajectory(placement);
  }

  public long oid() {
    return appearance.getOid();
  }

  public boolean isVisibleTo(long viewerOid) {
    return Audiences.admits(audience, oid(), viewerOid);
  }

  /** {@code whom} is a kind or a template. */
  boolean is(String whom) {
    return switch (whom) {
      case "player" -> appearance.getKind() == EntityKind.PLAYER;
      case "mob" -> appearance.getKind() == EntityKind.MOB;
      case "object" -> appearance.getKind() == EntityKind.STRUCTURE;
      default -> appearance.getTemplate().equals(whom);
    };
  }
}
