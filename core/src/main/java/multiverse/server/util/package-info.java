/**
 * Public API. What Multiverse's scripts import under this name, in the server and the bots alike.
 */
@NullMarked
package multiverse.server.util;

import org.jspecify.annotations.NullMarked;
