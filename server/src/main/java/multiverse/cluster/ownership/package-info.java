/**
 * The controller's side of ownership, which claims entities, admits them to world managers and
 * resends their input.
 */
@NullMarked
package multiverse.cluster.ownership;

import org.jspecify.annotations.NullMarked;
