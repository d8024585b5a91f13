/** Stored friends lists, and friends' presence. */
@NullMarked
package multiverse.social.friends;

import org.jspecify.annotations.NullMarked;
