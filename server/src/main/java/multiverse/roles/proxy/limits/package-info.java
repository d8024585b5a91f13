/** Limits how many players a proxy takes, how fast they chat, and how early their moves count. */
@NullMarked
package multiverse.roles.proxy.limits;

import org.jspecify.annotations.NullMarked;
