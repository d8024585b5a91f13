/**
 * The proxy: holds clients' connections, passes their input to the world and sends them their
 * views.
 */
@NullMarked
package multiverse.proxy;

import org.jspecify.annotations.NullMarked;
