/** Keeps the list of instances, and the version of the world script that they are made from. */
@NullMarked
package multiverse.game.instances;

import org.jspecify.annotations.NullMarked;
