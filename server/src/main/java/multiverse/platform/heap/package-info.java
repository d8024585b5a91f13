/** What a server does when its heap runs out. */
@NullMarked
package multiverse.platform.heap;

import org.jspecify.annotations.NullMarked;
