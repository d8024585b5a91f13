/** Public API. Messages as Multiverse's clients and their scripts read and write them. */
@NullMarked
package multiverse.server.network;

import org.jspecify.annotations.NullMarked;
