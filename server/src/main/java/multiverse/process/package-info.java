/**
 * One server process: its roles, put together with real sockets, bus and store, and its life cycle.
 */
@NullMarked
package multiverse.process;

import org.jspecify.annotations.NullMarked;
