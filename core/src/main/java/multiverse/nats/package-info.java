/** The connection to NATS that servers and bots share. */
@NullMarked
package multiverse.nats;

import org.jspecify.annotations.NullMarked;
