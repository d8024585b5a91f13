/** Takes entities in and gives them up, at logins, hand-offs, failovers and logouts. */
@NullMarked
package multiverse.roles.world.ownership;

import org.jspecify.annotations.NullMarked;
