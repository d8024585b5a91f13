/** Areas and footprints on the ground, and the ways round them. Y is ignored throughout. */
@NullMarked
package multiverse.terrain;

import org.jspecify.annotations.NullMarked;
