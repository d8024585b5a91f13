/** Turns queues into matches, and takes players to their matches and back. */
@NullMarked
package multiverse.roles.social.match;

import org.jspecify.annotations.NullMarked;
