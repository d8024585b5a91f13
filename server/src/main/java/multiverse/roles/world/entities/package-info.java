/** Holds a world manager's entities, and tells subscribers and controllers of their changes. */
@NullMarked
package multiverse.roles.world.entities;

import org.jspecify.annotations.NullMarked;
