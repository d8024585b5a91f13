/** Runs the real roles on one thread, with a simulated clock, bus, store and sockets. */
@NullMarked
package multiverse.app.simulation;

import org.jspecify.annotations.NullMarked;
