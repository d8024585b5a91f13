/** Applies a controller's inputs, such as moves, chat and commands, to their entity. */
@NullMarked
package multiverse.roles.world.input;

import org.jspecify.annotations.NullMarked;
