/** The ground: its heights, areas and footprints, the ways over it, and what it hides. */
@NullMarked
package multiverse.terrain;

import org.jspecify.annotations.NullMarked;
