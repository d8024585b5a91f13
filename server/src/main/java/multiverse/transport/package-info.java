/** Netty behind the roles' loops and links. */
@NullMarked
package multiverse.transport;

import org.jspecify.annotations.NullMarked;
