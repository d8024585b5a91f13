/**
 * Public API. Positions and directions as Multiverse's client scripts know them. Jython shows getX
 * as x.
 */
@NullMarked
package multiverse.server.math;

import org.jspecify.annotations.NullMarked;
