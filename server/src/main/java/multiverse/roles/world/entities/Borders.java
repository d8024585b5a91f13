package multiverse.roles.world.entities;

/** Says how an entity stands to this world manager's territory. */
public interface Borders {
  /** True if it is outside, and its turn to be handed off has come. */
  boolean belongsElsewhere(Entity entity);

  /** True if its block is wholly inside, so that it cannot leave without being refiled. */
  boolean isWellInside(Entity entity);
}
