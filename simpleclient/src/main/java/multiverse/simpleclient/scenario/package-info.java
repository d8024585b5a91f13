/** Scenarios: Jython generators that drive bots, and the tickets and roles that they share. */
@NullMarked
package multiverse.simpleclient.scenario;

import org.jspecify.annotations.NullMarked;
