/** Reads what a game's authors write: the world script and the world files. */
@NullMarked
package multiverse.scripting;

import org.jspecify.annotations.NullMarked;
