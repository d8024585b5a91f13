/**
 * The login role and the master, which check passwords, manage characters and issue tickets for a
 * proxy.
 */
@NullMarked
package multiverse.roles.login;

import org.jspecify.annotations.NullMarked;
