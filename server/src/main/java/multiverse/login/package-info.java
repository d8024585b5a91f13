/** The login role and the master: passwords, characters, sessions, and tickets for a proxy. */
@NullMarked
package multiverse.login;

import org.jspecify.annotations.NullMarked;
