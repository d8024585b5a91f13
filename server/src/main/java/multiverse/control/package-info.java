/**
 * Steers entities that world managers own, for a proxy shard or a mob role, over a bus that loses
 * messages.
 */
@NullMarked
package multiverse.control;

import org.jspecify.annotations.NullMarked;
