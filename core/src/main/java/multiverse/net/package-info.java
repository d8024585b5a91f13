/** Netty's transports, set up one way for the server and its clients. */
@NullMarked
package multiverse.net;

import org.jspecify.annotations.NullMarked;
