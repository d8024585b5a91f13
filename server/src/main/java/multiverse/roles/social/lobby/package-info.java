/** Serves chat rooms and whispers. */
@NullMarked
package multiverse.roles.social.lobby;

import org.jspecify.annotations.NullMarked;
