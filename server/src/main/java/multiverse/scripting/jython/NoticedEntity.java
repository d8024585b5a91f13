package multiverse.scripting.jython;

import java.util.Objects;
import multiverse.geometry.Point;
import multiverse.roles.mob.PerceivedEntity;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** Someone whom a scripted mob has perceived. Its position is the latest that is known. */
public final class NoticedEntity implements Arguments.Placed {
  private final PerceivedEntity entity;
  private final Clock clock;

  NoticedEntity(PerceivedEntity entity, Clock clock) {
    this.entity = entity;
    this.clock = clock;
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
    return Arguments.dict(entity.appearance.getPropertiesMap());
  }

  @Override
  public Point place() {
    return entity.trajectory.positionAt(clock.nowMs());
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
