/** What a server does when its heap runs out. */
@NullMarked
package multiverse.heap;

import org.jspecify.annotations.NullMarked;
