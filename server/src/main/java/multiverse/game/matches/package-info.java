/** The kinds of match, the tables of queues and matches, and the rules for ending one. */
@NullMarked
package multiverse.game.matches;

import org.jspecify.annotations.NullMarked;
