/** The mob role: keeps the spawners' mobs in the world, and walks them by whole paths. */
@NullMarked
package multiverse.mob;

import org.jspecify.annotations.NullMarked;
