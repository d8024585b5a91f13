/** Lets Multiverse 1.5's own bots in, by translating their frames at the edge. */
@NullMarked
package multiverse.edge.classic;

import org.jspecify.annotations.NullMarked;
