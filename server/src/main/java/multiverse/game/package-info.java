/** The game's rules and data that several roles share, each feature with its own tables. */
@NullMarked
package multiverse.game;

import org.jspecify.annotations.NullMarked;
