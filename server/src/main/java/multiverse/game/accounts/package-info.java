/** Password accounts with their names, passwords, tokens and tables. */
@NullMarked
package multiverse.game.accounts;

import org.jspecify.annotations.NullMarked;
