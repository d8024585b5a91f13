/** The five kinds of service that make up a world, which share only messages and the store. */
@NullMarked
package multiverse.roles;

import org.jspecify.annotations.NullMarked;
