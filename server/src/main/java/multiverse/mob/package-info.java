/** The mob role: keeps mobs and static objects in the world, and walks the mobs by whole paths. */
@NullMarked
package multiverse.mob;

import org.jspecify.annotations.NullMarked;
