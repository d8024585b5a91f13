/**
 * Keeps a copy of chosen blocks from the world managers' batches, and mends it when one is lost.
 */
@NullMarked
package multiverse.cluster.replication;

import org.jspecify.annotations.NullMarked;
