/** Keeps who owns which coins and items, and the ledger of every change. */
@NullMarked
package multiverse.game.economy;

import org.jspecify.annotations.NullMarked;
