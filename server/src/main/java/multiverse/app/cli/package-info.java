/** The commands of {@code bin/multiverse.sh}, which start, watch and stop this host's processes. */
@NullMarked
package multiverse.app.cli;

import org.jspecify.annotations.NullMarked;
