/** What JConsole sees of a process. */
@NullMarked
package multiverse.management;

import org.jspecify.annotations.NullMarked;
