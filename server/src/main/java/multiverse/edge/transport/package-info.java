/** Implements links and loops with Netty, over TCP, TLS and QUIC. */
@NullMarked
package multiverse.edge.transport;

import org.jspecify.annotations.NullMarked;
