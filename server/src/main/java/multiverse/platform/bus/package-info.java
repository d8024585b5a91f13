/** Carries messages on named topics, within one process or over NATS. */
@NullMarked
package multiverse.platform.bus;

import org.jspecify.annotations.NullMarked;
