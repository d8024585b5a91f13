/** Knows who is online, and hands their requests to the social role's services. */
@NullMarked
package multiverse.roles.social.dispatch;

import org.jspecify.annotations.NullMarked;
