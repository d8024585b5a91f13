/** Rooms and whispers. None of it is stored. */
@NullMarked
package multiverse.social.lobby;

import org.jspecify.annotations.NullMarked;
