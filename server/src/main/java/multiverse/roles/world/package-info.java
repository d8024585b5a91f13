/**
 * The world manager, which owns entities, checks what they do, publishes their changes and saves
 * them.
 */
@NullMarked
package multiverse.roles.world;

import org.jspecify.annotations.NullMarked;
