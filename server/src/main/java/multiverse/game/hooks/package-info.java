/** Describes a world script's hooks and what they may do, without reference to Jython. */
@NullMarked
package multiverse.game.hooks;

import org.jspecify.annotations.NullMarked;
