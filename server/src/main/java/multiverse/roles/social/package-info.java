/** The social role, which is a dispatcher with one service for each social feature. */
@NullMarked
package multiverse.roles.social;

import org.jspecify.annotations.NullMarked;
