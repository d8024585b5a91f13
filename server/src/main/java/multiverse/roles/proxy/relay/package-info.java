/** Talks to other roles and to the store on behalf of a shard's clients. */
@NullMarked
package multiverse.roles.proxy.relay;

import org.jspecify.annotations.NullMarked;
