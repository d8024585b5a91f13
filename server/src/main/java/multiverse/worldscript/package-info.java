/** Runs a world's Jython script, and offers it the calls that declare the world. */
@NullMarked
package multiverse.worldscript;

import org.jspecify.annotations.NullMarked;
