/** Lets players block one another. */
@NullMarked
package multiverse.roles.social.blocking;

import org.jspecify.annotations.NullMarked;
