/** Serves friends lists, and tells players when their friends come and go. */
@NullMarked
package multiverse.roles.social.friends;

import org.jspecify.annotations.NullMarked;
