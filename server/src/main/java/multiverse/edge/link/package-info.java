/** Clients' connections as the roles see them, whatever the transport. */
@NullMarked
package multiverse.edge.link;

import org.jspecify.annotations.NullMarked;
