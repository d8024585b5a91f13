/** Writes entities to the store, for as long as this world manager is in the territory. */
@NullMarked
package multiverse.roles.world.saving;

import org.jspecify.annotations.NullMarked;
