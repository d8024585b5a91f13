/** What a world's script declares, in a form that every role can read. */
@NullMarked
package multiverse.game.definition;

import org.jspecify.annotations.NullMarked;
