/** Public API: what a bot knows of its room, friends, party and match. */
@NullMarked
package multiverse.simpleclient.social;

import org.jspecify.annotations.NullMarked;
