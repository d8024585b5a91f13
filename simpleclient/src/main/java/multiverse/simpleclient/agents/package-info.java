/** Several bot processes as one run: a leader, and followers that report to it over NATS. */
@NullMarked
package multiverse.simpleclient.agents;

import org.jspecify.annotations.NullMarked;
