/** Runs a world's Jython script, and offers it the calls that declare the world and its hooks. */
@NullMarked
package multiverse.worldscript;

import org.jspecify.annotations.NullMarked;
