/** The tables that a world's script keeps in the database. */
@NullMarked
package multiverse.game.tables;

import org.jspecify.annotations.NullMarked;
