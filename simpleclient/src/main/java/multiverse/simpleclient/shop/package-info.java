/** Public API: a bot's inventory, purchases and trades. */
@NullMarked
package multiverse.simpleclient.shop;

import org.jspecify.annotations.NullMarked;
