/** Queues, the making of matches, and players' ways there and back. */
@NullMarked
package multiverse.social.match;

import org.jspecify.annotations.NullMarked;
