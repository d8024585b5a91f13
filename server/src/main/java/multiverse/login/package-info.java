/** The login role: characters, sessions, and tickets for the proxy that an OID hashes to. */
@NullMarked
package multiverse.login;

import org.jspecify.annotations.NullMarked;
