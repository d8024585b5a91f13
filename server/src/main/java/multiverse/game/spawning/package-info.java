/** Asks the mob roles for mobs while the world runs, and gives every mob its OID. */
@NullMarked
package multiverse.game.spawning;

import org.jspecify.annotations.NullMarked;
