/** The process's log file. */
@NullMarked
package multiverse.logging;

import org.jspecify.annotations.NullMarked;
