package multiverse.scripting.jython;

import java.util.Objects;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.roles.mob.PerceivedEntity;
import multiverse.terrain.Ground;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** Someone whom a scripted mob has perceived. Its position is the latest that is known. */
public final class NoticedEntity implements Arguments.Placed {
  private final PerceivedEntity entity;
  private final Clock clock;

  private final long viewerOid;
  private final Ground ground;

  // As the mob last found them, which is all that it knows while the entity is hidden.
  private Point lastPlace;
  private Appearance lastAppearance;

  NoticedEntity(PerceivedEntity entity, long viewerOid, Clock clock, Ground ground) {
    this.ground = ground;
    this.entity = entity;
    this.viewerOid = viewerOid;
    this.clock = clock;
    lastPlace = entity.trajectory.positionAt(clock.nowMs());
    lastAppearance = entity.appearance;
  }

  private void look() {
    if (entity.isVisibleTo(viewerOid)) {
      lastPlace = entity.trajectory.positionAt(clock.nowMs());
      lastAppearance = entity.appearance;
    }
  }

  public long getOid() {
    return entity.oid();
  }

  public String getName() {
    return entity.appearance.getName();
  }

  public String getKind() {
    return Objects.requireNonNull(ScriptEntity.KIND_NAMES.get(entity.appearance.getKind()));
  }

  public String getTemplate() {
    return entity.appearance.getTemplate();
  }

  public PyObject getPosition() {
    return Arguments.tuple(place());
  }

  /** The public ones. */
  public PyObject getProperties() {
    look();
    return Arguments.dict(lastAppearance.getPropertiesMap());
  }

  @Override
  public Point place() {
    look();
    return ground.toTrue(lastPlace);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NoticedEntity same && same.getOid() == getOid();
  }

  @Override
  public int hashCode() {
    return Long.hashCode(getOid());
  }

  @Override
  public String toString() {
    return getName();
  }
}
