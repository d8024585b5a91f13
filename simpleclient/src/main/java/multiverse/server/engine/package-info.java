/** Public API: the handler interface of Multiverse's client scripts. */
@NullMarked
package multiverse.server.engine;

import org.jspecify.annotations.NullMarked;
