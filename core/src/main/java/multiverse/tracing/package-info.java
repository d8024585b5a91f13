/** OpenTelemetry traces, which follow a request from a bot through the servers. */
@NullMarked
package multiverse.tracing;

import org.jspecify.annotations.NullMarked;
