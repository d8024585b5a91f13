/** What a world manager counts. */
@NullMarked
package multiverse.roles.world.metrics;

import org.jspecify.annotations.NullMarked;
