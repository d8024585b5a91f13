/** Clients' connections, from the socket up to the link that a role sees. */
@NullMarked
package multiverse.edge;

import org.jspecify.annotations.NullMarked;
