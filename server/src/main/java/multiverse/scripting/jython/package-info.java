/** Runs a world's Jython script, and defines the {@code world} and the entities that it sees. */
@NullMarked
package multiverse.scripting.jython;

import org.jspecify.annotations.NullMarked;
