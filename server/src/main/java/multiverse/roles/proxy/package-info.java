/**
 * The proxy, which holds clients' connections, passes their input to the world and sends them their
 * views.
 */
@NullMarked
package multiverse.roles.proxy;

import org.jspecify.annotations.NullMarked;
