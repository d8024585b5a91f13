/** Records whose stored social state has changed, so that the social roles can follow it. */
@NullMarked
package multiverse.game.changes;

import org.jspecify.annotations.NullMarked;
