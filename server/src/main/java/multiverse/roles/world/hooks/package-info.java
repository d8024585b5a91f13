/** Decides when the world script's hooks run, and carries out what they ask for. */
@NullMarked
package multiverse.roles.world.hooks;

import org.jspecify.annotations.NullMarked;
