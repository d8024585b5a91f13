/** Public API: how a bot's frames reach the server. */
@NullMarked
package multiverse.simpleclient.transport;

import org.jspecify.annotations.NullMarked;
