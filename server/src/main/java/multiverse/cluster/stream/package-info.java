/** The ordered, acknowledged stream between a proxy shard and a social role. */
@NullMarked
package multiverse.cluster.stream;

import org.jspecify.annotations.NullMarked;
