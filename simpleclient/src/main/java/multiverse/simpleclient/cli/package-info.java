/**
 * The command line's flags, in groups that each set up one side of a run, and the search for a
 * limit.
 */
@NullMarked
package multiverse.simpleclient.cli;

import org.jspecify.annotations.NullMarked;
