/** The messages that roles exchange, and the topics that carry them. */
@NullMarked
package multiverse.cluster.messages;

import org.jspecify.annotations.NullMarked;
