/** What the social role's services stand on: who is online, their requests, and events for them. */
@NullMarked
package multiverse.social.desk;

import org.jspecify.annotations.NullMarked;
