/** The mob role, which keeps mobs and static objects in the world and runs the mobs' behaviours. */
@NullMarked
package multiverse.roles.mob;

import org.jspecify.annotations.NullMarked;
