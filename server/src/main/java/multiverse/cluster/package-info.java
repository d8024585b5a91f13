/** Who is alive, and which world manager has which terrain. */
@NullMarked
package multiverse.cluster;

import org.jspecify.annotations.NullMarked;
