/** The command line's flags, in groups that each set up one side of a run. */
@NullMarked
package multiverse.simpleclient.options;

import org.jspecify.annotations.NullMarked;
