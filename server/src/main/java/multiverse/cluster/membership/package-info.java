/** Sends and follows heartbeats, to know which roles are alive. */
@NullMarked
package multiverse.cluster.membership;

import org.jspecify.annotations.NullMarked;
