/** Gets streams and requests across a bus that loses messages. */
@NullMarked
package multiverse.cluster.reliable;

import org.jspecify.annotations.NullMarked;
