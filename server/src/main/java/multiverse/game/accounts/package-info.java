/** Accounts with their names, passwords, tokens, bans and tables. */
@NullMarked
package multiverse.game.accounts;

import org.jspecify.annotations.NullMarked;
