/**
 * The commands of {@code bin/multiverse.sh}: starting, watching and stopping this host's processes.
 */
@NullMarked
package multiverse.launch;

import org.jspecify.annotations.NullMarked;
