/** Public API. Positions, motion and areas, computed alike by the server and its clients. */
@NullMarked
package multiverse.geometry;

import org.jspecify.annotations.NullMarked;
