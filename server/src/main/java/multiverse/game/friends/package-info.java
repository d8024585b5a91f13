/** The table of friendships. */
@NullMarked
package multiverse.game.friends;

import org.jspecify.annotations.NullMarked;
