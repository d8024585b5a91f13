/** What the master, the roles and the account command share: names, passwords and tokens. */
@NullMarked
package multiverse.accounts;

import org.jspecify.annotations.NullMarked;
