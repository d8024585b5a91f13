/** The tables of characters, with their sessions, positions and persistent properties. */
@NullMarked
package multiverse.game.characters;

import org.jspecify.annotations.NullMarked;
