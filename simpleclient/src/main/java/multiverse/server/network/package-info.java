/** Messages as Multiverse's client scripts read and write them. */
@NullMarked
package multiverse.server.network;

import org.jspecify.annotations.NullMarked;
