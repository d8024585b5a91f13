/**
 * Builds one server process from its roles and real sockets, bus and store, and runs it until it
 * stops.
 */
@NullMarked
package multiverse.app.process;

import org.jspecify.annotations.NullMarked;
