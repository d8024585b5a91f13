/** Checks players' moves against their top speed and the walls. */
@NullMarked
package multiverse.roles.world.movement;

import org.jspecify.annotations.NullMarked;
