/** How roles talk: messages on named topics. */
@NullMarked
package multiverse.bus;

import org.jspecify.annotations.NullMarked;
